import { type AnyNode, type Expression, parse, type VariableDeclarator } from "acorn";

/**
 * When a module's own variables can come to differ from those of a fresh load, from the least to the most often. Whatever
 * is not recognised counts as `always`, so a mistake here costs time and no test its isolation.
 */
const STATES = ["never", "when-run", "always"] as const;
export type ModuleState = (typeof STATES)[number];

export function mostOf(states: readonly ModuleState[]): ModuleState {
  return STATES.findLast((state) => states.includes(state)) ?? "never";
}

/** What leaves a list, a Set or a Map as it is. */
const READERS = new Set(
  "at concat entries every filter find findIndex flatMap forEach get has includes indexOf join keys map slice some values".split(
    " ",
  ),
);
/** The members of a plugin that run whatever the request is. */
const LIFECYCLE = new Set(["start", "prepare", "stopped", "hooks", "toPlugins", "exceptions"]);

/** A compiled module, as the loader keeps it. */
interface Code {
  body: string;
  imports: readonly { variable: string; specifier: string }[];
  exports: readonly (readonly [name: string, expression: string])[];
}

/** Whether its actions may use what an engine gives them: a Store, or a cluster. A library may do so unseen. */
export function mayUseEngine({ body, imports }: Code): boolean {
  const isLibrary = (specifier: string): boolean => !/^(\.|node:|(pratique|pepr|pratique\/pepr)$)/.test(specifier);
  return /Store|K8s|writeEvent|require|importLater/.test(body) || imports.some(({ specifier }) => isLibrary(specifier));
}

export function stateOf({ body, imports, exports }: Code): ModuleState {
  let statements: AnyNode[];
  try {
    statements = parse(body, { ecmaVersion: "latest", allowAwaitOutsideFunction: true }).body;
  } catch {
    return "always";
  }
  const names = new Set(imports.map(({ variable }) => variable));
  const tables = new Set<string>();

  function declare({ id, init }: VariableDeclarator): ModuleState {
    for (const [node] of walk([id])) if (node.type === "Identifier") names.add(node.name);
    if (id.type !== "Identifier") {
      const defaults = [...walk([id])].flatMap(([node]) => (node.type === "AssignmentPattern" ? node.right : []));
      // A rest element makes a list or an object of its own.
      const hasRest = [...walk([id])].some(([node]) => node.type === "RestElement");
      return mostOf([...[init, ...defaults].map(valueState), hasRest ? "when-run" : "never"]);
    }
    if (!init || !isTable(init)) return valueState(init);
    tables.add(id.name);
    return exports.some(([, expression]) => expression === id.name) ? "when-run" : "never";
  }
  const declared = statements.flatMap((statement) => {
    if (statement.type === "VariableDeclaration") return statement.declarations.map(declare);
    if (statement.type === "ExpressionStatement") return valueState(statement.expression);
    if (statement.type === "FunctionDeclaration" && statement.id) names.add(statement.id.name);
    return statement.type === "FunctionDeclaration" || statement.type === "EmptyStatement" ? "never" : "always";
  });
  const isChanged = [...walk(statements)].some(
    ([node, parent, grandparent]) =>
      namesWrittenBy(node).some((name) => names.has(name)) ||
      (node.type === "Identifier" && tables.has(node.name) && !onlyReads(node, parent, grandparent)),
  );
  return mostOf([...declared, isChanged ? "when-run" : "never"]);
}

/** Of a value that is made as the module loads. */
function valueState(node: AnyNode | null | undefined): ModuleState {
  const of = (...parts: (AnyNode | null | undefined)[]): ModuleState => mostOf(parts.map(valueState));
  const mutable = (...parts: (AnyNode | null)[]): ModuleState => mostOf(["when-run", of(...parts)]);
  switch (node?.type) {
    case undefined:
    case "Identifier":
    case "ArrowFunctionExpression":
    case "FunctionExpression":
      return "never";
    case "Literal":
      // Such a pattern remembers where it stopped.
      return /[gy]/.test(node.regex?.flags ?? "") ? "when-run" : "never";
    case "MemberExpression":
      return of(node.object, node.property);
    case "BinaryExpression":
    case "LogicalExpression":
      return of(node.left, node.right);
    case "ConditionalExpression":
      return of(node.test, node.consequent, node.alternate);
    case "TemplateLiteral":
      return of(...node.expressions);
    case "UnaryExpression":
    case "SpreadElement":
      return of(node.argument);
    case "ArrayExpression":
      return mutable(...node.elements);
    case "ObjectExpression":
      return mutable(...node.properties);
    case "Property":
      return LIFECYCLE.has(nameOf(node.key) ?? "") ? "always" : of(node.key, node.value);
    case "NewExpression":
      if (nameOf(node.callee) === "Capability") return settingsState(node.arguments);
      return isCollection(node) ? mutable(...node.arguments) : "always";
    case "CallExpression":
      return chainState(node);
    default:
      return "always";
  }
}

/** `When(…).IsCreated().Validate(…)` only declares an action. */
function chainState(node: AnyNode): ModuleState {
  if (node.type !== "CallExpression") return "always";
  const { callee } = node;
  const own = settingsState(node.arguments);
  if (nameOf(callee) === "When") return mostOf([own, valueState(callee)]);
  return callee.type === "MemberExpression" ? mostOf([own, chainState(callee.object)]) : "always";
}

/** Lists and objects that are written in place are out of the module's reach afterwards. */
function settingsState(values: readonly (AnyNode | null)[]): ModuleState {
  return mostOf(
    values.map((value) => {
      if (value?.type === "ArrayExpression") return settingsState(value.elements);
      if (value?.type === "ObjectExpression") return settingsState(value.properties);
      return value?.type === "Property" ? settingsState([value.key, value.value]) : valueState(value);
    }),
  );
}

/** A list, a Set or an object of plain constants. Whether it changes can be told from its uses. */
function isTable(node: Expression): boolean {
  const isConstant = (item: AnyNode | null): boolean => item?.type === "Literal" && valueState(item) === "never";
  if (node.type === "ArrayExpression") return node.elements.every(isConstant);
  if (node.type === "ObjectExpression") {
    return node.properties.every((one) => one.type === "Property" && !one.computed && isConstant(one.value));
  }
  if (node.type !== "NewExpression" || !isCollection(node)) return false;
  return node.arguments.every((one) => one.type === "ArrayExpression" && isTable(one));
}

function isCollection({ callee }: { callee: AnyNode }): boolean {
  return callee.type === "Identifier" && ["Set", "Map", "WeakSet", "WeakMap"].includes(callee.name);
}

function onlyReads(use: AnyNode, parent?: AnyNode, grandparent?: AnyNode): boolean {
  if (parent?.type === "VariableDeclarator") return parent.id === use;
  if (parent?.type === "SpreadElement" || parent?.type === "ForOfStatement") return true;
  if (parent?.type !== "MemberExpression") return false;
  const isMethod = grandparent?.type === "CallExpression" && grandparent.callee === parent;
  return parent.object !== use || !isMethod || (!parent.computed && READERS.has(nameOf(parent) ?? ""));
}

/** The variables that a node assigns to, or whose fields it does. A local one may have a top-level one's name. */
function namesWrittenBy(node: AnyNode): string[] {
  const target = targetOf(node);
  if (!target || target.type === "VariableDeclaration") return [];
  let root: AnyNode = target;
  while (root.type === "MemberExpression") root = root.object;
  return [...walk([root])].flatMap(([part]) => (part.type === "Identifier" ? part.name : []));
}

function targetOf(node: AnyNode): AnyNode | undefined {
  switch (node.type) {
    case "UpdateExpression":
      return node.argument;
    case "UnaryExpression":
      return node.operator === "delete" ? node.argument : undefined;
    case "AssignmentExpression":
    case "ForOfStatement":
    case "ForInStatement":
      return node.left;
    case "CallExpression":
      return ["assign", "defineProperty"].includes(nameOf(node.callee) ?? "") ? node.arguments[0] : undefined;
    default:
      return undefined;
  }
}

function nameOf(node: AnyNode): string | undefined {
  if (node.type === "MemberExpression") return node.computed ? undefined : nameOf(node.property);
  if (node.type === "Literal") return String(node.value);
  return node.type === "Identifier" ? node.name : undefined;
}

/** Every node, with its parent and its grandparent. */
function* walk(roots: readonly AnyNode[]): Generator<[AnyNode, AnyNode?, AnyNode?]> {
  const pending = roots.map((root): [AnyNode, AnyNode?, AnyNode?] => [root]);
  for (let next = pending.pop(); next; next = pending.pop()) {
    yield next;
    const [node, parent] = next;
    for (const child of Object.values(node).flat() as unknown[]) {
      if (typeof (child as Partial<AnyNode> | null)?.type === "string") pending.push([child as AnyNode, node, parent]);
    }
  }
}
