import { type Program, walk } from "@pratique/cel";
import { toGroupVersionKind } from "@pratique/core";
import type { Policy } from "../policy.js";
import { namedByKind, namedByPlural, namedByRules, type NamedKind } from "./needs.js";

type Expr = Program["root"];
type Locals = ReadonlyMap<string, () => Origin[]>;

/** Where an object comes from. Undefined if the policy's text does not tell its kind. */
export type Origin = (NamedKind & { role?: { kind?: string; name?: string } }) | undefined;

const PASSED_ON = new Set(["dyn", "_[_]", "_[?_]", "value", "filter", "flatten", "slice", "optional.of"]);

/** Follows the objects that an expression gives back to where they are written out or read, to derive rights from them. */
export class ObjectKinds {
  readonly #ofVariables = new Map<string, Origin[]>();
  /** A macro may give the name `variables` to another value, and the text then does not tell what `variables.x` is. */
  #isShadowed = false;

  constructor(private readonly policy: Policy) {
    for (const { root } of policy.compiler.programs.values())
      walk(root, (expr) => {
        const bound = expr.kind === "loop" ? expr.variables : expr.kind === "binding" ? [expr.name] : [];
        this.#isShadowed ||= bound.includes("variables");
      });
  }

  of(expr: Expr, locals: Locals = new Map()): Origin[] {
    const all = (exprs: Expr[], within = locals): Origin[] => [
      ...new Set(exprs.flatMap((one) => this.of(one, within))),
    ];
    const binding = (name: string | undefined, value: Expr): Locals => {
      let origins: Origin[] | undefined;
      return new Map([...locals, [name ?? "", () => (origins ??= this.of(value, locals))]]);
    };
    switch (expr.kind) {
      case "list":
        return all(expr.items.map(({ value }) => value));
      case "map":
        return this.#ofLiteral(expr, locals);
      case "binding":
        return all([expr.body], binding(expr.name, expr.value));
      case "loop":
        return all([expr.body], binding(expr.variables.at(-1), expr.range));
      case "identifier":
        return (
          locals.get(expr.name)?.() ??
          (/^(object|oldObject)$/.test(expr.name) ? namedByRules(this.policy.constraints) : [undefined])
        );
      case "select":
        return this.#variableIn(expr)
          ? this.#ofVariable(expr.field)
          : expr.field === "items"
            ? all([expr.operand])
            : [undefined];
      case "call": {
        const operands = expr.target ? [expr.target, ...expr.args] : expr.args;
        if (/^resource\.(get|list)$/i.test(expr.name)) return [this.readBy(expr.args)];
        if (PASSED_ON.has(expr.name)) return all(operands.slice(0, 1));
        if (expr.name === "_?_:_") return all(operands.slice(1));
        return expr.name === "_+_" || expr.name === "orValue" ? all(operands) : [undefined];
      }
      default:
        return [undefined];
    }
  }

  /** Calls `visit` with each expression inside this one, and the names that are bound there. */
  walk(expr: Expr, visit: (expr: Expr, locals: Locals) => void, locals: Locals = new Map()): void {
    visit(expr, locals);
    const inside = (name: string | undefined, value: Expr, children: (Expr | undefined)[]): void => {
      this.walk(value, visit, locals);
      const within = new Map([...locals, [name ?? "", () => this.of(value, locals)]]);
      for (const child of children) if (child) this.walk(child, visit, within);
    };
    if (expr.kind === "loop") inside(expr.variables.at(-1), expr.range, [expr.filter, expr.body]);
    else if (expr.kind === "binding") inside(expr.name, expr.value, [expr.body]);
    else if (expr.kind === "list") for (const { value } of expr.items) this.walk(value, visit, locals);
    else if (expr.kind === "call")
      for (const one of [expr.target ?? [], expr.args].flat()) this.walk(one, visit, locals);
  }

  /** The resource that a call of `resource.Get` or `resource.List` reads. */
  readBy([first, second]: Expr[]): Origin {
    const call = this.#resolve(first);
    if (call?.kind === "call" && /^resource\.togvr$/i.test(call.name)) {
      const [apiVersion, kind] = call.args.map((one) => this.#text(one));
      return apiVersion && kind ? namedByKind(toGroupVersionKind(apiVersion, kind)) : undefined;
    }
    const [apiVersion, plural] = [this.#text(first), this.#text(second)];
    if (!apiVersion || !plural) return undefined;
    const { group, version } = toGroupVersionKind(apiVersion, "");
    return namedByPlural(group, version, plural.replace(/\/.*/, ""));
  }

  #ofLiteral(literal: Expr, locals: Locals): Origin[] {
    const items = this.#field(literal, "items");
    if (items) return this.of(items, locals);
    const [apiVersion, kind] = ["apiVersion", "kind"].map((name) => this.#text(this.#field(literal, name)));
    if (!apiVersion || !kind) return [undefined];
    const [roleKind, name] = ["kind", "name"].map((one) =>
      this.#text(this.#field(this.#field(literal, "roleRef"), one)),
    );
    return [{ ...namedByKind(toGroupVersionKind(apiVersion, kind)), role: { kind: roleKind, name } }];
  }

  #ofVariable(name: string): Origin[] {
    let origins = this.#ofVariables.get(name);
    if (!origins) {
      const root = this.policy.variables.get(name)?.root;
      // A variable that is defined twice can lead back to itself.
      this.#ofVariables.set(name, [undefined]);
      this.#ofVariables.set(name, (origins = root ? this.of(root) : [undefined]));
    }
    return origins;
  }

  #variableIn(expr: Expr): Expr | undefined {
    const isVariable =
      expr.kind === "select" && expr.operand.kind === "identifier" && expr.operand.name === "variables";
    return isVariable && !this.#isShadowed ? this.policy.variables.get(expr.field)?.root : undefined;
  }

  /** Without the `dyn(…)` and the variables that stand for it. */
  #resolve(given: Expr | undefined): Expr | undefined {
    let expr = given;
    for (let steps = 0; expr && steps < 100; steps++) {
      const inner = expr.kind === "call" && /^(dyn|string)$/.test(expr.name) ? expr.args[0] : this.#variableIn(expr);
      if (!inner) break;
      expr = inner;
    }
    return expr;
  }

  #text(given: Expr | undefined): string | undefined {
    const expr = this.#resolve(given);
    return expr?.kind === "literal" && typeof expr.value === "string" ? expr.value : undefined;
  }

  #field(given: Expr | undefined, name: string): Expr | undefined {
    const expr = this.#resolve(given);
    return expr?.kind === "map" ? expr.entries.find(({ key }) => this.#text(key) === name)?.value : undefined;
  }
}

/** Whether the text allows objects of this resource. */
export function isAmong(
  kinds: readonly NamedKind[],
  { group, kind, resource }: { group: string; kind: string; resource: string },
): boolean {
  return kinds.some(
    (one) =>
      [group, "*"].includes(one.kind.group) && (one.kind.kind === kind || [resource, "*"].includes(one.resource ?? "")),
  );
}
