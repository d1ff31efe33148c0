import type { Workload } from "@pratique/core";
import type { Violation } from "@pratique/schema/fields";
import type { AutogenSpec } from "./autogen.js";
import type { Policy } from "./policy.js";

/** Kyverno's autogen rewrites only the exact texts `object.spec` and `object.metadata`, and spares only `.namespace`. */
const REWRITING: readonly (readonly [RegExp, string])[] = [
  [
    /\b(?:object|oldObject)(?:\s*\.\?|\s*\[\??\s*['"]|\s+\.\s*|\.\s+)(?:spec|metadata)\b(?:['"]\])?(?!\.\??(?:name|namespace)\b)/,
    "Kyverno reads this of the controller itself, and Pratique of its Pod template",
  ],
  [
    /\b(?:object|oldObject)\.metadata(?:\.\??name\b|\.\?namespace\b|\[\??['"]name(?:space)?['"]\])/,
    "Kyverno looks for this in the Pod template, which has none, and Pratique gives the controller's",
  ],
];

/** Where a policy that validates may give another verdict than under Kyverno. */
export function differencesFromKyverno(
  policy: Policy,
  spec: AutogenSpec,
  controllers: readonly Workload[],
): Violation[] {
  const found: Violation[] = [];
  for (const [path, { source }] of controllers.length > 0 ? policy.compiler.programs : []) {
    for (const [pattern, difference] of path.endsWith("messageExpression") ? [] : REWRITING) {
      const [text] = pattern.exec(source) ?? [];
      if (text) found.push({ path, message: `${text} may give another verdict for a Pod controller: ${difference}` });
    }
  }
  spec.autogen?.podControllers?.controllers?.forEach((name, i) => {
    const named = controllers.find(({ kind, resource }) => [kind.toLowerCase(), resource].includes(name.toLowerCase()));
    if (!named || (named.resource === name && named.group !== "")) return;
    found.push({
      path: `spec.autogen.podControllers.controllers[${i}]`,
      message: `Kyverno ignores ${name}, and Pratique covers it`,
    });
  });
  if (policy.reads.has("authorizer"))
    found.push({ path: "spec", message: "Kyverno has no authorizer; use resource.Post to stay portable" });
  return found;
}
