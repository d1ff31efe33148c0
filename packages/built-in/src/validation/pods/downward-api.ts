import { didYouMean, type k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { caselessQualifiedName, qualifiedName } from "../formats.js";
import { compare } from "../quantities.js";
import { fields, listed, oneOf, onParent, quote, required, type Rule } from "../rules.js";

const RESOURCE = /^(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*)$/;
const BYTE_UNITS = ["", ..."kMGTPE".split(""), ..."KMGTPE".split("").map((unit) => `${unit}i`)];

/** `paths` are the fields that can be read whole. One label or annotation can be read anywhere. */
export function fieldRef(...paths: string[]): Rule<Sparse<k8s.ObjectFieldSelector>> {
  const allowed = ["metadata.name", "metadata.namespace", "metadata.uid", ...paths];
  const fieldPath: Rule<string> = (path, at) => {
    const [, map, key = ""] = /^metadata\.(labels|annotations)\['(.*)'\]$/s.exec(path) ?? [];
    if (map) onParent(map === "labels" ? qualifiedName : caselessQualifiedName)(key, at);
    // spec.host is the name that spec.nodeName once had.
    else if (!allowed.includes(path === "spec.host" ? "spec.nodeName" : path))
      at.error(
        `must be ${listed([...allowed, "metadata.labels['KEY']"])}, not ${quote(path)}${didYouMean(path, allowed)}`,
      );
  };
  return fields<k8s.ObjectFieldSelector>({
    apiVersion: (version, at) => oneOf("v1")(version, at.sibling("fieldPath")),
    fieldPath: required(fieldPath),
  });
}

export const resourceFieldRef = fields<k8s.ResourceFieldSelector>(
  {
    resource: required((name: string, at) => {
      if (!RESOURCE.test(name)) at.error(`must be a name such as limits.cpu or requests.memory, not ${quote(name)}`);
    }),
  },
  ({ resource = "", divisor = "0" }, at) => {
    if (compare(divisor, "0") === 0) return;
    const allowed = resource.endsWith(".cpu") ? ["1m", "1"] : BYTE_UNITS.map((unit) => `1${unit}`);
    oneOf(...allowed)(divisor, at.child("divisor"));
  },
);
