import { walk } from "@pratique/cel";
import type { MatchResources, Operation, ResourceRule } from "@pratique/core";
import type { Policy } from "../../policy.js";

/*
 * The leader learns of most triggers from a watch. That costs a request nothing, and shows only what was really stored.
 * What a watch cannot tell, or cannot catch up on after a restart, is recorded on admission instead.
 */

const KNOWN_FROM_A_WATCH = /^(operation|name|namespace|object|dryRun|(request)?(kind|resource|subResource))$/i;

/** Whether it reads something, such as the user or the old object, that only the request itself has. */
export function needsRequest({ reads, compiler }: Policy): boolean {
  let others = 0;
  for (const { root } of compiler.programs.values()) {
    walk(root, (expr) => {
      if (expr.kind === "identifier" && expr.name === "request") others++;
      if (expr.kind !== "select" || expr.operand.kind !== "identifier") return;
      if (expr.operand.name === "request" && KNOWN_FROM_A_WATCH.test(expr.field)) others--;
    });
  }
  return others > 0 || reads.has("oldObject");
}

function narrowed(rule: ResourceRule, isSubresource: boolean, wanted: readonly Operation[]): ResourceRule[] {
  const resources = rule.resources.filter((one) => one.includes("/") === isSubresource);
  // As in Kyverno, a deletion sets off only a policy that names it.
  const operations = wanted.filter(
    (one) => rule.operations.includes(one) || (rule.operations.includes("*") && one !== "DELETE"),
  );
  return resources.length > 0 && operations.length > 0 ? [{ ...rule, resources, operations }] : [];
}

/** The part of the rules that is about the creation and the updates of stored objects. */
export function storedRules({ constraints }: Policy): MatchResources {
  const resourceRules = constraints.resourceRules?.flatMap((rule) => narrowed(rule, false, ["CREATE", "UPDATE"]));
  return { ...constraints, resourceRules };
}

export function storedOperations(policy: Policy): ("CREATE" | "UPDATE")[] {
  const named = storedRules(policy).resourceRules?.flatMap(({ operations }) => operations) ?? [];
  return (["CREATE", "UPDATE"] as const).filter((operation) => named.includes(operation));
}

/** The part that is recorded on admission. */
export function recordedRules(policy: Policy): ResourceRule[] {
  const ofObjects: Operation[] = needsRequest(policy) ? ["CREATE", "UPDATE", "DELETE"] : ["DELETE"];
  return (policy.constraints.resourceRules ?? []).flatMap((rule) => [
    ...narrowed(rule, false, ofObjects),
    ...narrowed(rule, true, ["CREATE", "UPDATE", "DELETE", "CONNECT"]),
  ]);
}
