import type { k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { dataKey, dnsSubdomain, format } from "../formats.js";
import { all, each, exactlyOne, fields, must, onParent, quote, required, type Rule } from "../rules.js";
import { fieldRef, resourceFieldRef } from "./downward-api.js";

const variableName = format(/^[ -<>-~]+$/, 'printable ASCII without "="');

const keyRef = fields<k8s.SecretKeySelector>({ name: required(dnsSubdomain), key: required(dataKey) });

const valueFrom = fields<k8s.EnvVarSource>(
  {
    fieldRef: fieldRef(
      ...["spec.nodeName", "spec.serviceAccountName"],
      ...["status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"],
    ),
    resourceFieldRef,
    configMapKeyRef: keyRef,
    secretKeyRef: keyRef,
  },
  // The API server drops fileKeyRef unless the feature gate EnvFiles is on.
  exactlyOne(["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef"]),
);

/** Setting a name again is how a value is extended, as in `$(PATH):/opt`, unless the two values are the same. */
const noHiddenVariables: Rule<readonly Sparse<k8s.EnvVar>[]> = (variables, at) => {
  const seen = new Set<string>();
  variables.forEach(({ name = "", value = "" }, i) => {
    if (seen.has(name) && !value.includes(`$(${name})`))
      at.item(i).warn(`${quote(name)} is set earlier too, and kubectl apply may drop either: remove one`);
    seen.add(name);
  });
};

export const env = all(
  each(
    fields<k8s.EnvVar>(
      { name: required(variableName), valueFrom },
      must(({ value, valueFrom }) => !value || !valueFrom, "cannot be set beside value: remove one", "valueFrom"),
    ),
  ),
  noHiddenVariables,
);

// The API server judges these names as it does a generateName, which can end in a dash.
const wholeSource = fields<k8s.SecretEnvSource>({
  name: required((name: string, at) => dnsSubdomain(name.replace(/.-$/, "a"), at)),
});

export const envFrom = each(
  fields<k8s.EnvFromSource>(
    { prefix: variableName, configMapRef: wholeSource, secretRef: wholeSource },
    onParent(exactlyOne(["configMapRef", "secretRef"])),
  ),
);
