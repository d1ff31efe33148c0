/** What `import * as` gives. */
export type Namespace = Record<string, unknown>;

export function defineGetter(target: object, name: string, get: () => unknown): void {
  Object.defineProperty(target, name, { get, enumerable: true, configurable: true });
}

/** For `export * from`. */
export function reexport(from: Namespace, target: object): void {
  for (const name of Object.keys(from)) {
    if (name !== "default" && !Object.hasOwn(target, name)) defineGetter(target, name, () => from[name]);
  }
}

/** CommonJS, JSON or a provided object, as an import sees it: its members by name, and the whole as the default. */
export function namespaceOf(exports: unknown): Namespace {
  const members = Object(exports ?? {}) as Namespace;
  if (members.__esModule === true && "default" in members) return members;
  // Through the prototype, it also has what a module in a cycle adds later.
  const namespace = Object.create(members, { default: { value: exports }, __esModule: { value: true } }) as Namespace;
  if (!Array.isArray(exports) && typeof exports !== "string") reexport(members, namespace);
  return namespace;
}
