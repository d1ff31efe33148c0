import { cloneJson, isRecord, kindOf, type KubeObject } from "@pratique/core";
import { builtInShape, type Shape, shapeAt } from "@pratique/schema";
import { edgeValues, MAP_KEYS, RESOURCE_NAMES, SYNTAXES } from "./values.js";

/** A field, item or entry that an object has, or could have. */
interface Site {
  holder: Record<string, unknown>;
  key: string;
  /** The nearest field's name. */
  name: string;
  path: string;
  shape: Shape;
}

/** What addresses the request, or is the server's to write. */
const UNTOUCHED =
  /^\.(apiVersion|kind|status|metadata(\.(namespace|uid|resourceVersion|selfLink|generation|\w+Timestamp|deletion\w+))?)$|managedFields$/;

function* sitesIn(value: unknown, shape: Shape, path = "", name = ""): Generator<Site> {
  if (typeof value !== "object" || value === null) return;
  const holder = value as Record<string, unknown>;
  const isStruct = shape.type === "object" && !shape.values;
  for (const key of isStruct ? shape.fields.keys() : Object.keys(holder)) {
    const inner = shape.type === "list" ? shape.items : shapeAt(shape, key);
    if (!inner || inner.type === "any") continue;
    const site = { holder, key, name: isStruct ? key : name, path: `${path}.${key}`, shape: inner };
    if (!UNTOUCHED.test(site.path)) yield site;
    if (!UNTOUCHED.test(site.path) || site.path === ".metadata")
      yield* sitesIn(holder[key], inner, site.path, site.name);
  }
}

function sitesOf(object: KubeObject): Site[] {
  const shape = builtInShape(kindOf(object));
  return shape ? [...sitesIn(object, shape)] : [];
}

/** Changes manifests at random. It knows the kinds' fields and types, and nothing of the rules under test. */
export class Mutator {
  /** Values that are right somewhere, by the name of their field. */
  readonly #known = new Map<string, unknown[]>();
  #state: number;

  /** `enums` are the values that the server's OpenAPI lists, by field. */
  constructor(seed: number, manifests: KubeObject[], enums: Map<string, string[]>) {
    this.#state = seed;
    for (const [name, values] of [...enums, ...Object.entries(SYNTAXES)]) this.#learn(`${name} string`, ...values);
    for (const { holder, key, name, shape } of manifests.flatMap(sitesOf)) {
      if (holder[key] !== undefined) this.#learn(keyOf(name, shape), holder[key]);
    }
  }

  /** A copy with one or two changes, and what they were. */
  mutate(manifest: KubeObject, keepsName: boolean): { object: KubeObject; changes: string[] } {
    const object = cloneJson(manifest);
    const changes = Array.from({ length: this.#chance(0.25) ? 2 : 1 }, () => {
      const sites = sitesOf(object).filter(({ path }) => !keepsName || path !== ".metadata.name");
      const wantsPresent = this.#chance(0.6);
      const fitting = sites.filter(({ holder, key }) => (holder[key] !== undefined) === wantsPresent);
      const site = this.#pick(fitting.length > 0 ? fitting : sites);
      this.#change(site);
      return `${site.path} = ${site.key in site.holder ? JSON.stringify(site.holder[site.key]) : "nothing"}`;
    });
    return { object, changes };
  }

  #change({ holder, key, name, shape }: Site): void {
    const value = holder[key];
    if (value !== undefined && this.#chance(0.18)) {
      if (Array.isArray(holder)) holder.splice(Number(key), 1);
      else Reflect.deleteProperty(holder, key);
    } else if (this.#chance(0.02)) {
      holder[key] = isRecord(value) ? { ...value, misspelt: 1 } : this.#pick([1.5, "text", true, [], {}]);
    } else if (Array.isArray(value) && shape.type === "list" && this.#chance(0.8)) {
      value.push(value.length > 0 && this.#chance(0.5) ? cloneJson(this.#pick(value)) : this.#make(shape.items, name));
    } else if (isRecord(value) && shape.type === "object" && shape.values && this.#chance(0.8)) {
      Object.assign(value, this.#entry(shape.values, name));
    } else {
      holder[key] = this.#make(shape, name);
    }
  }

  #make(shape: Shape, name: string, depth = 0): unknown {
    const known = this.#known.get(keyOf(name, shape));
    if (known && this.#chance(depth === 0 ? 0.5 : 0.8)) return cloneJson(this.#pick(known));
    if (shape.type === "any") return {};
    if (shape.type === "list") return this.#chance(0.15) ? [] : [this.#make(shape.items, name, depth + 1)];
    if (shape.type !== "object") return this.#pick(edgeValues(shape));
    if (shape.values) return this.#entry(shape.values, name);
    const share = Math.min(0.7, 3 / shape.fields.size) / (1 + depth / 2);
    const chosen = [...shape.fields].filter(([key]) => key !== "managedFields" && this.#chance(share));
    return Object.fromEntries(chosen.map(([key, field]) => [key, this.#make(field.shape, key, depth + 1)]));
  }

  #entry(shape: Shape, name: string): Record<string, unknown> {
    return { [this.#pick(shape.type === "quantity" ? RESOURCE_NAMES : MAP_KEYS)]: this.#make(shape, name) };
  }

  #learn(key: string, ...values: unknown[]): void {
    this.#known.set(key, [...new Set([...(this.#known.get(key) ?? []), ...values])]);
  }

  #random(): number {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return this.#state / 2 ** 32;
  }

  #chance(probability: number): boolean {
    return this.#random() < probability;
  }

  #pick<T>(items: readonly T[]): T {
    return items[Math.floor(this.#random() * items.length)] as T;
  }
}

function keyOf(name: string, shape: Shape): string {
  if (shape.type === "list") return `${keyOf(name, shape.items)} list`;
  return shape.type === "object" && shape.name ? shape.name : `${name} ${shape.type}`;
}
