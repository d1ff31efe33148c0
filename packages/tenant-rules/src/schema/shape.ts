import { isRecord, type JsonObject, type Problem, setOwn } from "@pratique/core";

/** How a document is being read. */
export interface Reading {
  problems: Problem[];
  errors: number;
  /** In Capsule's Tenants, a field that we do not know is one that we do not enforce. */
  unknownFields: "error" | "warning";
  /** Once its templates are filled in, `{{` in a value is just text. */
  rendered: boolean;
}

/** Where in a document a value is, and the way to complain about it. */
export class Place {
  constructor(
    readonly reading: Reading,
    readonly path: string,
  ) {}

  static root(settings: Partial<Pick<Reading, "unknownFields" | "rendered">> = {}, path = ""): Place {
    return new Place({ problems: [], errors: 0, unknownFields: "error", rendered: false, ...settings }, path);
  }

  field(name: string): Place {
    return new Place(this.reading, this.path === "" ? name : `${this.path}.${name}`);
  }

  item(key: number | string): Place {
    return new Place(this.reading, `${this.path}[${key}]`);
  }

  /** Does nothing without a message, so that it can take the answer of a `...Problem` function. */
  error(message: string | undefined): void {
    if (message === undefined) return;
    this.reading.errors++;
    this.reading.problems.push({ severity: "error", path: this.path, message });
  }

  warn(message: string): void {
    this.reading.problems.push({ severity: "warning", path: this.path, message });
  }
}

/** One description of a field, from which its type, its part of the CRD and its lint all follow. */
export interface Shape<T> {
  readonly openApi: JsonObject;
  /** A copy without nulls and unknown fields. It is a `T` only if no error was reported. */
  read(value: unknown, place: Place): T;
}

export type Infer<S> = S extends Shape<infer T> ? T : never;

type Fields = Record<string, Shape<unknown>>;
type Struct<F extends Fields, Required extends keyof F> = { [K in Required]: Infer<F[K]> } & {
  [K in Exclude<keyof F, Required>]?: Infer<F[K]>;
};

export function scalar<T>(openApi: JsonObject, problemOf: (value: unknown) => string | undefined): Shape<T> {
  return {
    openApi,
    read(value, place) {
      place.error(problemOf(value));
      return value as T;
    },
  };
}

/** For a field that something else reads. */
export const unread = scalar<unknown>({}, () => undefined);

export const text = (description: string): Shape<string> =>
  scalar({ type: "string", description }, (value) => {
    if (typeof value === "string") return undefined;
    return typeof value === "object" ? "must be a string" : "must be a string; put it in quotes";
  });

export const flag = (description: string): Shape<boolean> =>
  scalar({ type: "boolean", description }, (value) =>
    typeof value === "boolean" ? undefined : "must be true or false, without quotes",
  );

export const integer = (description: string, minimum: number, maximum: number): Shape<number> =>
  scalar({ type: "integer", description, minimum, maximum }, (value) =>
    Number.isInteger(value) && Number(value) >= minimum && Number(value) <= maximum
      ? undefined
      : `must be a whole number from ${minimum} to ${maximum}`,
  );

export const choice = <const T extends string>(description: string, values: readonly T[]): Shape<T> =>
  scalar({ type: "string", description, enum: [...values] }, (value) => choiceProblem(value, values));

export function choiceProblem(value: unknown, values: readonly unknown[]): string | undefined {
  if (values.includes(value)) return undefined;
  return `${typeof value === "string" ? `"${value}" is unknown; it ` : ""}must be one of ${values.join(", ")}`;
}

export function list<T>(description: string, items: Shape<T>): Shape<T[]> {
  return {
    openApi: { type: "array", description, items: items.openApi },
    read(value, place) {
      if (Array.isArray(value)) return value.map((item, i) => readGiven(items, item, place.item(i)));
      place.error("must be a list");
      return [];
    },
  };
}

export function map<T>(description: string, values: Shape<T>): Shape<Record<string, T>> {
  return {
    openApi: { type: "object", description, additionalProperties: values.openApi },
    read(value, place) {
      const copy: Record<string, T> = {};
      if (!isRecord(value)) place.error("must be a map");
      else for (const [key, one] of Object.entries(value)) setOwn(copy, key, readGiven(values, one, place.item(key)));
      return copy;
    },
  };
}

export function struct<F extends Fields, Required extends keyof F & string = never>(
  description: string,
  fields: F,
  required: readonly Required[] = [],
): Shape<Struct<F, Required>> {
  const properties = Object.fromEntries(Object.entries(fields).map(([name, { openApi }]) => [name, openApi]));
  return {
    openApi: { type: "object", description, properties, ...(required.length > 0 && { required: [...required] }) },
    read(value, place) {
      const copy: Record<string, unknown> = {};
      if (!isRecord(value)) {
        place.error("must be an object");
        return copy as Struct<F, Required>;
      }
      for (const [name, given] of Object.entries(value)) {
        const shape = Object.hasOwn(fields, name) ? fields[name] : undefined;
        if (!shape) reportUnknown(place.field(name), Object.keys(fields));
        else if (given != null) copy[name] = shape.read(given, place.field(name));
      }
      for (const name of required) if (value[name] == null) place.field(name).error("is required");
      return copy as Struct<F, Required>;
    },
  };
}

/** Adds a check, which runs only on a value that has the right shape so far. */
export function refine<T>(shape: Shape<T>, check: (value: T, place: Place) => void): Shape<T> {
  return {
    openApi: shape.openApi,
    read(value, place) {
      const { errors } = place.reading;
      const copy = shape.read(value, place);
      if (place.reading.errors === errors) check(copy, place);
      return copy;
    },
  };
}

export function nonEmpty<T extends object | string>(shape: Shape<T>): Shape<T> {
  return refine(shape, (value, place) => {
    const isEmpty = typeof value === "string" ? value.trim() === "" : Object.keys(value).length === 0;
    if (isEmpty) place.error("must not be empty");
  });
}

function readGiven<T>(shape: Shape<T>, value: unknown, place: Place): T {
  if (value != null) return shape.read(value, place);
  place.error("has no value");
  return value as T;
}

function reportUnknown(place: Place, known: string[]): void {
  if (place.reading.unknownFields === "warning") place.warn(`Pratique does not enforce ${place.path}`);
  else place.error(`unknown field; the fields here are ${known.join(", ")}`);
}
