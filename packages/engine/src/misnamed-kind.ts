import { apiVersionOf, builtInResources, didYouMean, type GroupVersionKind, type Problem } from "@pratique/core";

/**
 * For a kind that is not served: whether it is a built-in one, misspelt or under the wrong `apiVersion`. No policy
 * would match it, and no cluster take it. A CRD's group has a dot, so a group without one cannot be a missing CRD's.
 */
export function misnamedKindProblems(given: GroupVersionKind): Problem[] {
  if (given.group.includes(".")) return [];
  const problem = (path: string, hint: string): Problem[] => [
    { severity: "error", path, message: `no kind "${given.kind}" is served in "${apiVersionOf(given)}"${hint}` },
  ];
  const namesake = builtInResources.find(({ kind }) => kind === given.kind);
  if (namesake) return problem("apiVersion", `; did you mean "${apiVersionOf(namesake)}"?`);
  const hint = didYouMean(
    given.kind,
    builtInResources.map(({ kind }) => kind),
  );
  return hint ? problem("kind", hint) : [];
}
