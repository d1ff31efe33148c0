import {
  type BuiltInKinds,
  builtInKinds,
  getOwn,
  type GroupVersionKind,
  InputError,
  type ObjectMeta,
} from "@pratique/core";

export interface KindDefinition {
  /** The core group is `""`. */
  group?: string;
  /** Left out or empty: any version. */
  version?: string;
  kind: string;
  plural?: string;
}

/** A kind as a value that carries its type, such as `a.Pod`. */
export type KindClass<T> = new () => T;

/** The base class of custom kinds. */
export class GenericKind {
  declare apiVersion?: string;
  declare kind?: string;
  declare metadata?: ObjectMeta;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- Authors read the fields of kinds that they have not typed.
  [field: string]: any;
}

// On the class and under a shared symbol, so that it holds across reloads and across copies of this package.
const DEFINITION = Symbol.for("pratique.kind");

/** Says which kind a class stands for, so that `When(Class)` needs no second argument. */
export function RegisterKind(Class: KindClass<object>, definition: KindDefinition): void {
  if (Object.hasOwn(Class, DEFINITION)) throw new InputError(`RegisterKind: ${Class.name} is registered already`);
  Object.defineProperty(Class, DEFINITION, { value: { ...definition } });
}

/** The models of Kubernetes' own client, such as `V1Pod`, are known by their names. */
export function registeredKindOf(Class: unknown): KindDefinition | undefined {
  if (typeof Class !== "function") return undefined;
  const builtIn = Class.name.replace(/^(Core)?(?:Events)?V1(?=[A-Z])/, "$1");
  const known = builtIn === Class.name ? undefined : getOwn<GroupVersionKind>(builtInKinds, builtIn);
  return (Class as { [DEFINITION]?: KindDefinition })[DEFINITION] ?? known;
}

export function definitionOf(Class: KindClass<object> | undefined, override?: KindDefinition): KindDefinition {
  const definition = override ?? registeredKindOf(Class);
  if (typeof definition?.kind === "string") return definition;
  if (!Class) throw new InputError("the kind is undefined; check its spelling, as in a.ConfigMap");
  throw new InputError(`${Class.name} stands for no kind; give { group, version, kind }, or call RegisterKind`);
}

/** For the steps that address the API server, which takes no wildcard. */
export function exactKindOf({ group = "", version, kind }: KindDefinition, step: string): GroupVersionKind {
  const exact = { group, version: version || (group === "" ? "v1" : ""), kind };
  if (exact.version === "" || kind === "" || Object.values(exact).includes("*")) {
    throw new InputError(`${step} needs one group, version and kind, but got ${JSON.stringify(exact)}`);
  }
  return exact;
}

function classFor(name: string, kind: GroupVersionKind): KindClass<object> {
  const Class = Object.defineProperty(class extends GenericKind {}, "name", { value: name });
  RegisterKind(Class, kind);
  return Class;
}

export const kindClasses = {
  ...Object.fromEntries(Object.entries(builtInKinds).map(([name, kind]) => [name, classFor(name, kind)])),
  Endpoint: classFor("Endpoint", builtInKinds.Endpoints),
  GenericKind,
} as { readonly [Name in keyof BuiltInKinds]: KindClass<BuiltInKinds[Name]> } & {
  /** Pepr's name for `Endpoints`. */
  readonly Endpoint: KindClass<BuiltInKinds["Endpoints"]>;
  readonly GenericKind: typeof GenericKind;
};
