import { relative } from "node:path";
import { registeredKindOf, type KindDefinition } from "@pratique/capability";
import { isRecord } from "@pratique/core";
import type { ModuleCode } from "@pratique/loader";
import { type AnyNode, parse } from "acorn";

/** The code of a file that has run, and what can be told of its expressions without running more of it. */
export class ParsedFile {
  readonly nodes: AnyNode[];
  readonly #parents = new Map<AnyNode, AnyNode>();
  /** What its top-level constants are set to. */
  readonly #constants = new Map<string, AnyNode>();
  /** The second argument of `RegisterKind`, for each class of its own. */
  readonly #kinds = new Map<string, AnyNode>();

  constructor(private readonly module: ModuleCode) {
    const allowed = { allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true };
    const program = parse(module.code, { ecmaVersion: "latest", ...allowed });
    this.nodes = [program];
    for (const node of this.nodes) {
      for (const child of Object.values(node).flat().filter(isNode)) {
        this.#parents.set(child, node);
        this.nodes.push(child);
      }
      const [Class, definition] = methodOf(node) === "RegisterKind" ? argumentsOf(node) : [];
      if (Class?.type === "Identifier" && definition) this.#kinds.set(Class.name, definition);
    }
    for (const statement of program.body) {
      if (statement.type !== "VariableDeclaration" || statement.kind !== "const") continue;
      for (const { id, init } of statement.declarations)
        if (id.type === "Identifier" && init) this.#constants.set(id.name, init);
    }
    // A parameter or a local variable of the same name may hide a constant.
    for (const node of this.nodes)
      if (node.type === "Identifier" && this.#isBoundLocally(node)) this.#constants.delete(node.name);
  }

  parentOf(node: AnyNode): AnyNode | undefined {
    return this.#parents.get(node);
  }

  placeOf({ start }: AnyNode): string {
    return `${relative("", this.module.path)}:${this.module.code.slice(0, start).split("\n").length}`;
  }

  /** Of a literal, an import, a top-level constant, or a member or an object of those. Otherwise undefined. */
  valueOf(node: AnyNode | undefined): unknown {
    switch (node?.type) {
      case "Literal":
        return node.value;
      case "Identifier":
        return this.module.imports.get(node.name)?.namespace ?? this.valueOf(this.#constants.get(node.name));
      case "SequenceExpression":
        return this.valueOf(node.expressions.at(-1));
      case "MemberExpression": {
        const [object, name] = [this.valueOf(node.object), nameOf(node)];
        return isRecord(object) && name !== undefined && !isAccessor(object, name) ? object[name] : undefined;
      }
      case "ObjectExpression":
        return Object.fromEntries(
          node.properties.flatMap((one) => (one.type === "Property" ? [[nameOf(one), this.valueOf(one.value)]] : [])),
        );
      default:
        return undefined;
    }
  }

  /** A string that is written in this file. One from an import could have changed since it was read. */
  textOf(node: AnyNode | undefined): string | undefined {
    if (node?.type === "Identifier") return this.textOf(this.#constants.get(node.name));
    return node?.type === "Literal" && typeof node.value === "string" ? node.value : undefined;
  }

  /** The kind that an expression stands for, if it is a class. */
  kindOf(node: AnyNode | undefined): KindDefinition | undefined {
    const own = node?.type === "Identifier" ? this.#kinds.get(node.name) : undefined;
    return own ? definitionIn(this.valueOf(own)) : registeredKindOf(this.valueOf(node));
  }

  /** What an expression chooses among: the branches of a conditional, or the list that a loop's constant goes through. */
  choicesOf(node: AnyNode): AnyNode[] | undefined {
    if (node.type === "ConditionalExpression") return [node.consequent, node.alternate];
    if (node.type !== "Identifier") return undefined;
    for (let scope = this.parentOf(node); scope; scope = this.parentOf(scope)) {
      if (scope.type !== "ForOfStatement" || scope.left.type !== "VariableDeclaration") continue;
      const { id } = scope.left.declarations[0] ?? {};
      if (id?.type !== "Identifier" || id.name !== node.name) continue;
      const { left, right } = scope;
      return left.kind === "const" && right.type === "ArrayExpression"
        ? right.elements.filter((one) => one !== null)
        : undefined;
    }
    return undefined;
  }

  /** If the node is a parameter of a function that has a name. */
  parameterOf(node: AnyNode): { functionName: string; index: number } | undefined {
    if (node.type !== "Identifier") return undefined;
    for (let scope = this.parentOf(node); scope; scope = this.parentOf(scope)) {
      if (!("params" in scope)) continue;
      const index = scope.params.findIndex((one) => one.type === "Identifier" && one.name === node.name);
      if (index === -1) continue;
      const holder = this.parentOf(scope);
      const id = holder?.type === "VariableDeclarator" ? holder.id : scope.id;
      return id?.type === "Identifier" ? { functionName: id.name, index } : undefined;
    }
    return undefined;
  }

  #isBoundLocally(name: AnyNode): boolean {
    const parent = this.parentOf(name);
    if (!parent) return false;
    if ("params" in parent) return (parent.params as AnyNode[]).includes(name);
    const above = this.parentOf(parent);
    if (parent.type === "VariableDeclarator")
      return parent.id === name && above !== undefined && this.parentOf(above)?.type !== "Program";
    return (
      parent.type.endsWith("Pattern") || (above?.type === "ObjectPattern" && "value" in parent && parent.value === name)
    );
  }
}

export function definitionIn(value: unknown): KindDefinition | undefined {
  const isKnown =
    isRecord(value) && typeof value.kind === "string" && (!("group" in value) || typeof value.group === "string");
  return isKnown ? (value as unknown as KindDefinition) : undefined;
}

/** The name of the function or method that a node calls. */
export function methodOf(node: AnyNode): string | undefined {
  if (node.type !== "CallExpression") return undefined;
  const callee = node.callee.type === "SequenceExpression" ? node.callee.expressions.at(-1) : node.callee;
  return callee?.type === "Identifier" ? callee.name : callee && nameOf(callee);
}

export function argumentsOf(node: AnyNode): AnyNode[] {
  return node.type === "CallExpression" ? node.arguments : [];
}

/** The value that an object literal gives a field. */
export function fieldOf(node: AnyNode | undefined, name: string): AnyNode | undefined {
  if (node?.type !== "ObjectExpression") return undefined;
  const last = node.properties.findLast((one) => one.type === "SpreadElement" || nameOf(one) === name);
  return last?.type === "Property" ? last.value : undefined;
}

function nameOf(node: AnyNode): string | undefined {
  if (node.type !== "MemberExpression" && node.type !== "Property") return undefined;
  const key = node.type === "Property" ? node.key : node.property;
  if (key.type === "Literal") return String(key.value);
  return key.type === "Identifier" && !node.computed ? key.name : undefined;
}

/** A getter is the user's code, unless it is a module's export. */
function isAccessor(object: object, name: string): boolean {
  if ("__esModule" in object) return false;
  return !("value" in (Object.getOwnPropertyDescriptor(object, name) ?? {}));
}

function isNode(value: unknown): value is AnyNode {
  return isRecord(value) && typeof value.type === "string";
}
