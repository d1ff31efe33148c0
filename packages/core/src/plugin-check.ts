import { OPERATIONS } from "./admission.js";
import { FieldError } from "./errors.js";
import { isRecord } from "./json.js";
import { ERROR_POLICIES, EXEMPTIONS, type Plugin, SEVERITIES } from "./plugin.js";

const RESOURCES_FIELDS = [
  "resourceRules",
  "excludeResourceRules",
  "namespaceSelector",
  "objectSelector",
  "matchPolicy",
];
const MATCH_FIELDS = [...RESOURCES_FIELDS, "narrowedBy", "kindRule", "filters", "convertsItself"];

/**
 * Policy files run without a type check, and a mistyped match would pass every request in silence.
 * Throws a `FieldError` for a policy that could not run as its author meant.
 */
export function checkPlugin(plugin: Plugin): void {
  if (typeof plugin.name !== "string") throw new FieldError("name", "is required of a plugin");
  for (const [list, method] of [
    ["mutators", "mutate"],
    ["validators", "validate"],
  ] as const) {
    listAt(plugin[list] ?? [], list).forEach((policy, i) => checkPolicy(policy, `${list}[${i}]`, method));
  }
}

function checkPolicy(policy: unknown, path: string, method: string): void {
  if (!isRecord(policy)) throw new FieldError(path, "must be an object");
  if (typeof policy.name !== "string") throw new FieldError(`${path}.name`, "is required");
  if (typeof (policy.id ?? "") !== "string") throw new FieldError(`${path}.id`, "must be a string");
  if (typeof policy[method] !== "function") throw new FieldError(`${path}.${method}`, "must be a function");
  if (policy.onError !== undefined) checkChoice(policy.onError, ERROR_POLICIES, `${path}.onError`);
  if (policy.exempts !== undefined) checkChoice(policy.exempts, EXEMPTIONS, `${path}.exempts`);
  if (policy.severity !== undefined) checkChoice(policy.severity, SEVERITIES, `${path}.severity`);

  const match = checkResources(policy.match, `${path}.match`, MATCH_FIELDS);
  if (match.narrowedBy != null) checkResources(match.narrowedBy, `${path}.match.narrowedBy`, RESOURCES_FIELDS);
  if (isRecord(match.kindRule)) checkOperations(match.kindRule, `${path}.match.kindRule`, OPERATIONS);
}

function checkResources(resources: unknown, path: string, fields: readonly string[]): Record<string, unknown> {
  if (!isRecord(resources)) throw new FieldError(path, "must be an object; {} matches every request");
  const unknown = Object.keys(resources).find((field) => !fields.includes(field));
  if (unknown) throw new FieldError(`${path}.${unknown}`, `is not one of ${fields.join(", ")}`);
  for (const rules of ["resourceRules", "excludeResourceRules"]) {
    listAt(resources[rules] ?? [], `${path}.${rules}`).forEach((rule, i) => {
      const at = `${path}.${rules}[${i}]`;
      if (!isRecord(rule)) throw new FieldError(at, "must be an object");
      for (const field of ["apiGroups", "apiVersions", "resources"]) listAt(rule[field], `${at}.${field}`);
      checkOperations(rule, at, [...OPERATIONS, "*"]);
    });
  }
  return resources;
}

function checkOperations({ operations }: Record<string, unknown>, path: string, choices: readonly string[]): void {
  const field = `${path}.operations`;
  listAt(operations, field).forEach((operation, i) => checkChoice(operation, choices, `${field}[${i}]`));
}

function checkChoice(value: unknown, choices: readonly unknown[], field: string): void {
  if (!choices.includes(value)) throw new FieldError(field, `must be one of ${choices.join(", ")}`);
}

function listAt(value: unknown, field: string): unknown[] {
  if (!Array.isArray(value)) throw new FieldError(field, "must be a list");
  return value;
}
