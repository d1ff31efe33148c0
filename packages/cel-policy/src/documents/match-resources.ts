import { formatFaults } from "@pratique/cel";
import type { LabelSelector, LabelSelectorRequirement, MatchResources, ResourceRule } from "@pratique/core";
import { metadataChecks, violations } from "@pratique/schema/fields";
import type { ReadContext } from "./read-context.js";

const { duplicate, forbidden, invalid, required } = violations;

const OPERATIONS = ["*", "CONNECT", "CREATE", "DELETE", "UPDATE"];
const MUTATING_OPERATIONS = OPERATIONS.filter((operation) => operation !== "DELETE");

export function checkMatchResources(resources: MatchResources, path: string, readContext: ReadContext): void {
  readContext.checkChoice(`${path}.matchPolicy`, resources.matchPolicy, ["Equivalent", "Exact"]);
  for (const field of ["namespaceSelector", "objectSelector"] as const) {
    checkSelector(resources[field] ?? {}, `${path}.${field}`, readContext);
  }
  for (const field of ["resourceRules", "excludeResourceRules"] as const) {
    resources[field]?.forEach((rule, i) => checkRule(rule, `${path}.${field}[${i}]`, readContext));
  }
}

/** The API server names no index here. */
export function checkMutatingOperations(
  resources: MatchResources | undefined,
  path: string,
  readContext: ReadContext,
): void {
  const rules: readonly Partial<ResourceRule>[] = resources?.resourceRules ?? [];
  for (const operation of rules.flatMap(({ operations = [] }) => operations)) {
    readContext.checkChoice(`${path}.resourceRules.operations`, operation, MUTATING_OPERATIONS);
  }
}

export function checkSelector(selector: LabelSelector, path: string, readContext: ReadContext): void {
  for (const [key, value] of Object.entries(selector.matchLabels ?? {})) {
    readContext.reportFaults(`${path}.matchLabels`, key, formatFaults("qualifiedName", key));
    readContext.reportFaults(`${path}.matchLabels`, value, formatFaults("labelValue", value));
  }
  selector.matchExpressions?.forEach((one, i) => checkRequirement(one, `${path}.matchExpressions[${i}]`, readContext));
}

function checkRequirement(
  requirement: Partial<LabelSelectorRequirement>,
  path: string,
  readContext: ReadContext,
): void {
  const { key = "", operator = "", values = [] } = requirement;
  if (operator === "In" || operator === "NotIn") {
    const detail = "must be specified when `operator` is 'In' or 'NotIn'";
    readContext.report(values.length === 0 && required(`${path}.values`, detail));
  } else if (operator === "Exists" || operator === "DoesNotExist") {
    const detail = "may not be specified when `operator` is 'Exists' or 'DoesNotExist'";
    readContext.report(values.length > 0 && forbidden(`${path}.values`, detail));
  } else {
    readContext.report(invalid(`${path}.operator`, operator, "not a valid selector operator"));
  }
  readContext.reportFaults(`${path}.key`, key, formatFaults("qualifiedName", key));
  values.forEach((value, i) =>
    readContext.reportFaults(`${path}.values[${i}]`, value, formatFaults("labelValue", value)),
  );
}

function checkRule(rule: Partial<ResourceRule>, path: string, readContext: ReadContext): void {
  const names = new Set<string>();
  rule.resourceNames?.forEach((name, i) => {
    const at = `${path}.resourceNames[${i}]`;
    readContext.reportFaults(at, name, metadataChecks.pathSegmentName(name, false));
    readContext.report(names.has(name) && duplicate(at, name));
    names.add(name);
  });

  const checkList = (field: "operations" | "apiGroups" | "apiVersions", noun: string): void => {
    const list: readonly string[] = rule[field] ?? [];
    const crowded = `if '*' is present, must not specify other ${noun}`;
    readContext.report(
      list.length === 0 && required(`${path}.${field}`),
      list.length > 1 && list.includes("*") && invalid(`${path}.${field}`, list, crowded),
    );
  };
  checkList("operations", "operations");
  rule.operations?.forEach((operation, i) =>
    readContext.checkChoice(`${path}.operations[${i}]`, operation, OPERATIONS),
  );
  checkList("apiGroups", "API groups");
  checkList("apiVersions", "API versions");
  rule.apiVersions?.forEach((version, i) =>
    readContext.report(version === "" && required(`${path}.apiVersions[${i}]`)),
  );
  checkResources(rule.resources ?? [], `${path}.resources`, readContext);
  readContext.checkChoice(`${path}.scope`, rule.scope, ["*", "Cluster", "Namespaced"]);
}

/** The API server finds an overlap only if the wildcard comes first, and for `*` looks only at the last plain name. */
function checkResources(resources: readonly string[], path: string, readContext: ReadContext): void {
  readContext.report(resources.length === 0 && required(path));
  const earlier = new Set<string>();
  resources.forEach((resource, i) => {
    readContext.report(resource === "" && required(`${path}[${i}]`));
    const slash = resource.indexOf("/");
    if (slash === -1) return;
    for (const wildcard of [`${resource.slice(0, slash)}/*`, `*${resource.slice(slash)}`]) {
      const detail = `if '${wildcard}' is present, must not specify ${resource}`;
      readContext.report(earlier.has(wildcard) && invalid(`${path}[${i}]`, resource, detail));
    }
    earlier.add(resource);
  });

  if (resources.length > 1 && resources.includes("*/*")) {
    readContext.report(invalid(path, resources, "if '*/*' is present, must not specify other resources"));
  }
  if (resources.includes("*") && resources.findLast((resource) => resource && !resource.includes("/")) !== "*") {
    const detail = "if '*' is present, must not specify other resources without subresources";
    readContext.report(invalid(path, resources, detail));
  }
}
