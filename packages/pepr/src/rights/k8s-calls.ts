import { a, type KindDefinition, registeredKindOf } from "@pratique/capability";
import { type ClusterNeed, isRecord } from "@pratique/core";
import type { ModuleCode } from "@pratique/loader";
import type { AnyNode } from "acorn";
import { argumentsOf, definitionIn, fieldOf, methodOf, ParsedFile } from "./parsed-file.js";

/** What modules were given to call the API server with. */
export interface ClusterApi {
  K8s: unknown;
  sdk: { writeEvent: unknown };
}

export interface FoundCalls {
  needs: ClusterNeed[];
  /** `FILE:LINE` of each call whose rights cannot be told for sure. */
  unclear: string[];
}

interface Right {
  verbs: string[];
  subresource?: string;
  /** Where it is not the kind of the call. */
  kind?: KindDefinition;
}

interface Step {
  method: string;
  args: AnyNode[];
}

const POD = { group: "", version: "v1", kind: "Pod" };
const NARROWING = ["InNamespace", "WithLabel", "WithField"];
const RIGHTS = new Map<string, (hasTarget: boolean) => Right[]>([
  ["Get", (hasTarget) => [{ verbs: [hasTarget ? "get" : "list"] }]],
  ["Watch", () => [{ verbs: ["list", "watch"] }]],
  ["Create", () => [{ verbs: ["create"] }]],
  ["Apply", () => [{ verbs: ["create", "patch"] }]],
  ["Patch", () => [{ verbs: ["patch"] }]],
  ["PatchStatus", () => [{ verbs: ["patch"], subresource: "status" }]],
  ["Scale", () => [{ verbs: ["patch"], subresource: "scale" }]],
  ["Delete", (hasTarget) => [{ verbs: hasTarget ? ["delete"] : ["list", "delete"] }]],
  ["Evict", () => [{ verbs: ["create"], subresource: "eviction" }]],
  ["Finalize", () => [{ verbs: ["get", "patch"] }]],
  ["Proxy", () => [{ verbs: ["get"] }, { verbs: ["get"], subresource: "proxy" }]],
  [
    "Logs",
    () => [{ verbs: ["get"] }, { kind: POD, verbs: ["list"] }, { kind: POD, verbs: ["get"], subresource: "log" }],
  ],
]);

/** Reads from a module's code what its `K8s()` calls must be allowed. */
export function findCalls(modules: readonly ModuleCode[], api: ClusterApi): FoundCalls {
  const files = modules.map((module) => new ParsedFile(module));
  const passed = files.flatMap(kindsPassedIn);
  const loose = files.flatMap(looseStepsIn);
  const found: FoundCalls = { needs: [], unclear: [] };
  for (const file of files) {
    for (const node of file.nodes) {
      if (node.type !== "CallExpression") continue;
      const callee = file.valueOf(node.callee);
      // It is often taken out of `sdk` first.
      if (callee === api.sdk.writeEvent || (callee === undefined && methodOf(node) === "writeEvent"))
        found.needs.push(needOf(registeredKindOf(a.CoreEvent) ?? POD, { verbs: ["create"] }));
      if (callee !== api.K8s) continue;

      const [Class, filters] = node.arguments;
      const options = file.valueOf(filters);
      const isOverridden = isRecord(options) && "kindOverride" in options;
      const override = isOverridden ? definitionIn(options.kindOverride) : undefined;
      const kinds = isOverridden ? override && [override] : kindsOf(Class, file, files);
      const steps = stepsAfter(node, file);
      const last = steps.find(({ method }) => !NARROWING.includes(method));
      if (!kinds || !RIGHTS.has(last?.method ?? "")) found.unclear.push(file.placeOf(node));
      for (const one of kinds ?? passed) {
        const needs = last
          ? needsOf(one, filters, steps, last, file)
          : loose.flatMap((step) => needsOf(one, filters, steps, step));
        found.needs.push(...(kinds && last ? needs : needs.filter((need) => !deletesContents(need))));
      }
    }
  }
  return found;
}

/** Deleting one of these deletes every object in it, or of it. No guess gets that right. */
function deletesContents({ kind, verbs }: ClusterNeed): boolean {
  return ["Namespace", "CustomResourceDefinition"].includes(kind.kind) && verbs?.includes("delete") === true;
}

/** The kinds that an expression can stand for. A parameter is followed to its function's callers. */
function kindsOf(
  node: AnyNode | undefined,
  file: ParsedFile,
  files: ParsedFile[],
  seen: AnyNode[] = [],
): KindDefinition[] | undefined {
  if (!node || seen.includes(node)) return [];
  const choices = file.choicesOf(node);
  if (choices) return allKnown(choices.map((one) => kindsOf(one, file, files, [...seen, node])));
  const parameter = file.parameterOf(node);
  if (!parameter) {
    const kind = file.kindOf(node);
    return kind && [kind];
  }
  const given = files.flatMap((caller) =>
    caller.nodes
      .filter((call) => methodOf(call) === parameter.functionName)
      .map((call) => kindsOf(argumentsOf(call)[parameter.index], caller, files, [...seen, node])),
  );
  return allKnown(given);
}

function allKnown(given: (KindDefinition[] | undefined)[]): KindDefinition[] | undefined {
  return given.length > 0 && given.every((kinds) => kinds !== undefined) ? given.flat() : undefined;
}

/** With `file`, they are narrowed to the namespace and the name, where these are written out. */
function needsOf(
  kind: KindDefinition,
  filters: AnyNode | undefined,
  steps: Step[],
  last: Step,
  file?: ParsedFile,
): ClusterNeed[] {
  const { method, args } = last;
  const target = method === "Scale" ? args[1] : method === "Finalize" ? args[2] : args[0];
  const metadata = fieldOf(target, "metadata");
  const inNamespace = steps.find((step) => step.method === "InNamespace")?.args[0];
  const namespace = file?.textOf(inNamespace ?? fieldOf(filters, "namespace") ?? fieldOf(metadata, "namespace"));
  const name = file?.textOf(fieldOf(filters, "name") ?? fieldOf(metadata, "name") ?? target);
  const isNamed = target !== undefined || fieldOf(filters, "name") !== undefined;
  // Filters that come from elsewhere may or may not hold a name.
  const isOpaque =
    filters && (filters.type !== "ObjectExpression" || filters.properties.some(({ type }) => type !== "Property"));
  const rights = (isOpaque && !isNamed ? [true, false] : [isNamed]).flatMap((one) => RIGHTS.get(method)?.(one) ?? []);
  return rights.map((right) => ({
    ...needOf(right.kind ?? kind, right),
    ...(namespace && { namespaces: [namespace] }),
    // The name is not in a create's path, so no rule can allow one by name.
    ...(name && method !== "Create" && !right.kind && { resourceNames: [name] }),
  }));
}

function needOf(
  { group = "", version = "*", kind, plural }: KindDefinition,
  { verbs, subresource }: Right,
): ClusterNeed {
  return { kind: { group, version, kind }, resource: plural, subresource, verbs };
}

/** The methods that are called on a call's result, and on theirs. */
function stepsAfter(call: AnyNode, file: ParsedFile): Step[] {
  const member = file.parentOf(call);
  const next = member?.type === "MemberExpression" && member.object === call ? file.parentOf(member) : undefined;
  const method = next?.type === "CallExpression" && next.callee === member ? methodOf(next) : undefined;
  return next && method ? [{ method, args: argumentsOf(next) }, ...stepsAfter(next, file)] : [];
}

/** Calls such as `query.Get()`, which may be on what any unfinished `K8s()` chain has given. */
function looseStepsIn(file: ParsedFile): Step[] {
  const isInChain = (node: AnyNode): boolean => {
    if (node.type !== "CallExpression") return false;
    if (/^(K8s|When|Is[A-Z]\w+)$/.test(methodOf(node) ?? "")) return true;
    return node.callee.type === "MemberExpression" && isInChain(node.callee.object);
  };
  return file.nodes.flatMap((node) => {
    const method = methodOf(node) ?? "";
    return RIGHTS.has(method) && !isInChain(node) ? { method, args: argumentsOf(node) } : [];
  });
}

/** The kinds that the code uses as values. A call whose kind cannot be told may be for any of them. */
function kindsPassedIn(file: ParsedFile): KindDefinition[] {
  return file.nodes.flatMap((node) => {
    const parent = file.parentOf(node);
    if (!parent || (node.type !== "Identifier" && node.type !== "MemberExpression")) return [];
    const isForPepr = ["K8s", "When", "RegisterKind"].includes(methodOf(parent) ?? "");
    const isNoValue = /^(Class|Member|New)/.test(parent.type) || ("id" in parent && parent.id === node);
    return isForPepr || isNoValue ? [] : (file.kindOf(node) ?? []);
  });
}
