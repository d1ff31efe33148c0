import { ReadContext } from "@pratique/cel-policy";
import { getOwn, isDnsLabel, kindOf, type KubeObject } from "@pratique/core";
import { violations } from "@pratique/schema/fields";
import { kyvernoEnvironment, librariesFor } from "./environment.js";
import type { Compiled } from "./kind.js";
import { KINDS } from "./kinds.js";
import { documentShape } from "./shapes.js";

export const GROUP = "policies.kyverno.io";

export type Reading = Pick<ReadContext, "errors" | "warnings"> & { compiled?: Compiled; id?: string };

/** Whether it is a ClusterPolicy or a Policy, Kyverno's older kinds. */
export function isClusterPolicy({ apiVersion = "", kind }: KubeObject): boolean {
  return apiVersion.startsWith("kyverno.io/") && (kind === "ClusterPolicy" || kind === "Policy");
}

/** Checks and compiles one document. It is `compiled` only if there is no error. `definitions` are the CRDs at hand. */
export async function readDocument(object: KubeObject, definitions: readonly KubeObject[] = []): Promise<Reading> {
  if (isClusterPolicy(object)) {
    return (await import("./cluster-policy/read.js")).readClusterPolicy(object, definitions, readDocument);
  }
  const { group, version, kind } = kindOf(object);
  const isTwin = kind.startsWith("Namespaced");
  const known = group === GROUP ? await getOwn(KINDS, kind.replace(/^Namespaced/, ""))?.() : undefined;
  if (!known || (isTwin && known.namespaced)) {
    return { errors: [(await import("./cluster-policy/advice.js")).kindRefusal(kind)], warnings: [] };
  }

  const libraries = await librariesFor(object.spec);
  const readContext = new ReadContext(
    kyvernoEnvironment(libraries, { isConfined: isTwin, mixedLiterals: known.mixedLiterals }),
  );
  const { errors, warnings } = readContext;
  const versions = isTwin ? ["v1", "v1beta1"] : ["v1", "v1alpha1", "v1beta1"];
  if (!versions.includes(version)) {
    errors.push(
      violations.unsupported(
        "apiVersion",
        object.apiVersion,
        versions.map((one) => `${GROUP}/${one}`),
      ),
    );
  }
  const decoded = readContext.decode(object, documentShape(known.fields()));
  if (!decoded) return { errors, warnings };

  const { name, spec } = decoded;
  const namespace = isTwin || known.namespaced ? object.metadata?.namespace || "default" : undefined;
  if (namespace && !isDnsLabel(namespace)) {
    errors.push(violations.invalid("metadata.namespace", namespace, "is not the name of a namespace"));
  }
  const compiled = known.read({ kind, name, namespace, spec: spec as never, object, readContext });
  const warn = (path: string, message: string): void => void warnings.push({ path, message });
  for (const policy of compiled.policies ?? []) {
    policy.functionNeeds.push(...libraries.flatMap((library) => library.needs?.(policy, warn) ?? []));
  }
  const id = [kind, namespace, name].filter(Boolean).join("/");
  return errors.length > 0 ? { errors, warnings } : { errors, warnings, compiled, id };
}
