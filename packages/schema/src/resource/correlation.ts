import { getOwn, isRecord, jsonEqual, stringifyJson } from "@pratique/core";
import { type Schema, schemaUnder } from "../structural/schema.js";

/** A value in an update, paired with the one that it replaces. Only fields and the items of keyed lists pair up. */
export class Correlation {
  #isUnchanged?: boolean;
  #oldItems?: Map<string | undefined, unknown>;
  readonly #children = new Map<string | number, Correlation | undefined>();

  constructor(
    private readonly value: unknown,
    readonly old: unknown,
    private readonly schema: Schema,
  ) {}

  /** The pair under a key or at an index. Undefined for what is new, unknown to the schema, or in a list without keys. */
  at(key: string | number): Correlation | undefined {
    if (!this.#children.has(key)) this.#children.set(key, typeof key === "string" ? this.#field(key) : this.#item(key));
    return this.#children.get(key);
  }

  /** An unchanged value may stay invalid. A keyed list's order plays no part; a field that does not pair up is a change. */
  get isUnchanged(): boolean {
    return (this.#isUnchanged ??= this.#compare());
  }

  #compare(): boolean {
    const { value, old } = this;
    if (isRecord(value) && isRecord(old)) {
      const keys = Object.keys(value);
      return keys.length === Object.keys(old).length && keys.every((key) => this.at(key)?.isUnchanged);
    }
    if (Array.isArray(value) && Array.isArray(old) && this.schema.keywords["x-kubernetes-list-type"] === "map") {
      return value.length === old.length && value.every((_, i) => this.at(i)?.isUnchanged);
    }
    return jsonEqual(value, old);
  }

  #field(key: string): Correlation | undefined {
    const schema = schemaUnder(this.schema, key);
    if (!schema || !isRecord(this.value) || !isRecord(this.old) || !Object.hasOwn(this.old, key)) return undefined;
    return new Correlation(getOwn(this.value, key), this.old[key], schema);
  }

  #item(index: number): Correlation | undefined {
    const { items, keywords } = this.schema;
    const keys = keywords["x-kubernetes-list-map-keys"];
    if (!items || !keys || !Array.isArray(this.value) || !Array.isArray(this.old)) return undefined;
    // Reversed, so that the first of two namesakes wins.
    this.#oldItems ??= new Map(this.old.map((item: unknown) => [identityOf(item, keys), item] as const).reverse());
    const identity = identityOf(this.value[index], keys);
    const old = identity === undefined ? undefined : this.#oldItems.get(identity);
    return old === undefined ? undefined : new Correlation(this.value[index], old, items);
  }
}

function identityOf(item: unknown, keys: readonly string[]): string | undefined {
  const parts = keys.map((key) => (isRecord(item) ? getOwn(item, key) : undefined));
  return parts.some((part) => part === undefined || typeof part === "object") ? undefined : stringifyJson(parts);
}
