import { type Host, type KubeObject, type Problem } from "@pratique/core";
import { type CompiledException, StoredExceptions } from "@pratique/exceptions";
import { outlineOf } from "../exception.js";
import type { KyvernoOptions } from "../kind.js";
import { readDocument } from "../read.js";
import { EXCEPTION_KIND, policyKinds } from "./definitions.js";
import { describeAll } from "./stored-policy.js";

/** An exception holds in every namespace, wherever it is stored. By default only Pratique's own namespace is trusted with one. */
export function isTrusted(
  name: string,
  { namespace }: Pick<Host, "namespace">,
  { exceptionNamespaces = [] }: KyvernoOptions,
): boolean {
  return exceptionNamespaces.length > 0
    ? exceptionNamespaces.includes(name) || exceptionNamespaces.includes("*")
    : name === namespace;
}

/** Kyverno's PolicyExceptions in the cluster, once they are followed. */
export function storedExceptions(host: Host, options: KyvernoOptions): StoredExceptions {
  const kinds = new Set(policyKinds().map(({ kind }) => kind));
  const read = (object: KubeObject): { problems: Problem[]; exception?: CompiledException } => ({
    problems: [],
    exception: isTrusted(object.metadata?.namespace ?? "", host, options) ? compiling(object, host) : undefined,
  });
  return new StoredExceptions({ kind: EXCEPTION_KIND, read, mayName: ({ id }) => kinds.has(id.split("/", 1).join()) });
}

/**
 * It counts at once, and whoever asks first waits for its conditions. If it is invalid, they cannot be evaluated: it then
 * excuses no request, and the background policies that it names leave everything as it is.
 */
function compiling(object: KubeObject, { log }: Host): CompiledException {
  const exception = outlineOf(object);
  const invalid = (): string => "it is invalid";
  const ready = readDocument(object).then(
    ({ compiled, errors }) => {
      if (!compiled)
        log.error(
          { exception: exception.name, reason: describeAll(errors) },
          "a PolicyException is invalid, so it excuses nothing",
        );
      exception.conditions = compiled?.exception?.conditions ?? [];
      return (exception.test = compiled?.exception?.test ?? invalid);
    },
    () => (exception.test = invalid),
  );
  exception.test = async (request, cluster) => (await ready)(request, cluster);
  return exception;
}
