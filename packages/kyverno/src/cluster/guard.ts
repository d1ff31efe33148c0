import {
  type AdmissionRequest,
  type ClusterNeed,
  type ClusterView,
  type Finding,
  guessPlural,
  type Host,
  isEnforcing,
  jsonEqual,
  type KubeObject,
  type ResourceRule,
  type Validator,
} from "@pratique/core";
import type { KyvernoOptions } from "../kind.js";
import { keepCheck, REVIEWED } from "./author-checks.js";
import { EXCEPTION_KIND, isNamespaced, policyKinds } from "./definitions.js";
import { isTrusted } from "./exceptions.js";
import { isKyvernos, WEBHOOKS_KIND } from "./kyverno-webhooks.js";
import { authorNeeds, describeRights, questionsFor } from "./rights.js";
import { compileStored, describeAll } from "./stored-policy.js";

/** Refuses to admit a policy or an exception that could not be run, or that would lend its author rights. */
export function policyGuard(host: Host, options: KyvernoOptions): Validator {
  const resourceRules = [...policyKinds(), EXCEPTION_KIND].map(({ group, kind }): ResourceRule => ({
    apiGroups: [group],
    apiVersions: ["*"],
    resources: [guessPlural(kind)],
    operations: ["CREATE", "UPDATE"],
  }));
  return {
    name: "policy-spec",
    category: "Pratique",
    description: "A policy in Kyverno's format must be valid, and do no more in a namespace than its author may.",
    match: { resourceRules },
    allowsExceptions: false,
    readsOnly: true,
    async validate(request, { cluster }) {
      const { object, oldObject, namespace = "", kind } = request;
      // One that was stored unchecked can still be labelled, or lose a finalizer.
      if (!object || (oldObject && !isAuthored(object, oldObject))) return [];
      const stored = await compileStored(object, { ...options, background: false }, host);
      // Kyverno refuses what is invalid for it, and must go on getting the policies that only it can run.
      if (stored.errors.length > 0 && (await cluster.list(WEBHOOKS_KIND)).some(isKyvernos))
        return [{ action: "warn", message: `only Kyverno can apply it: ${describeAll(stored.errors)}` }];
      const warnings = [...stored.warnings];
      if (kind.kind === EXCEPTION_KIND.kind && !isTrusted(namespace, host, options))
        warnings.push({
          path: "metadata.namespace",
          message: `it excuses nothing, since --exception-namespace does not name ${namespace}`,
        });
      const borrows = isNamespaced(kind.kind) && stored.errors.length === 0 && !cluster.isBackgroundScan;
      const needs = borrows ? authorNeeds(stored, namespace) : [];
      const refusal = await checkAuthor(needs, request, cluster);
      const mayBeStored = !request.dryRun && !(refusal && isEnforcing(host));
      if (needs.length > 0 && mayBeStored && host.connection)
        await keepCheck(host.connection.client, host, { object, oldObject, hasPassed: !refusal }, options);
      return [
        ...stored.errors.map(({ path: field, message }): Finding => ({ action: "deny", code: 422, field, message })),
        ...(refusal ? [refusal] : []),
        ...warnings.map(({ path: field, message }): Finding => ({ action: "warn", field, message })),
      ];
    },
  };
}

/** Removing the annotation, as a tool that syncs manifests may do, vouches for nothing. */
function isAuthored({ spec, metadata }: KubeObject, old: KubeObject): boolean {
  const reviewed = metadata?.annotations?.[REVIEWED];
  return !jsonEqual(spec, old.spec) || (reviewed !== undefined && reviewed !== old.metadata?.annotations?.[REVIEWED]);
}

async function checkAuthor(
  needs: readonly ClusterNeed[],
  { userInfo: user }: AdmissionRequest,
  cluster: ClusterView,
): Promise<Finding | undefined> {
  const lacking = [];
  for (const resourceAttributes of await questionsFor(needs, cluster)) {
    const { allowed, error } = await cluster.authorize({ user, resourceAttributes });
    if (!allowed && error) throw new Error(`could not check the author's rights: ${error}`);
    if (!allowed) lacking.push(resourceAttributes);
  }
  if (lacking.length === 0) return undefined;
  return {
    action: "deny",
    message: `a namespaced policy may do only what its author may, and ${user.username ?? ""} may not ${describeRights(lacking)}`,
  };
}
