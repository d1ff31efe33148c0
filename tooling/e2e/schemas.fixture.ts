/** A seeded source of choices. */
export function dice(seed) {
  let state = seed;
  const next = () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  const pick = (options) => options[Math.floor(next() * options.length)];
  const chance = (share) => next() < share;
  /** Some of the keys, each with one of its options. */
  const some = (share, options) =>
    Object.fromEntries(
      Object.entries(options).flatMap(([key, values]) => (chance(share) ? [[key, pick(values)]] : [])),
    );
  return { pick, chance, some };
}

export function crdOf(plural, openAPIV3Schema, version = {}) {
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.example.com` },
    spec: {
      group: "example.com",
      scope: "Cluster",
      names: { plural, kind: `K${plural}` },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema }, ...version }],
    },
  };
}

export const objectOf = (properties, rest = {}) => ({ type: "object", properties, ...rest });

const NAMES = ["a", "b", "x-y", "namespace"];
const escaped = (name) => ({ "x-y": "x__dash__y", namespace: "__namespace__" })[name] ?? name;
const TEXTS = ["", "a", "ab", "abc", "Zebra", "héé😀", "10.0.0.1", "2025-01-31", "2025-01-31T12:00:00Z", "90m", "aGk="];
const NUMBERS = [0, 1, 2, 3, -4, 10, 1.5, 0.3, 1e7];

/** A boolean expression about `it`, which has this schema. */
function condition(roll, schema, it, depth = 0) {
  const { pick } = roll;
  const inner = (part, name) => condition(roll, part, name, depth + 1);
  const v = `v${depth}`;
  if (schema["x-kubernetes-int-or-string"]) return `(type(${it}) == int ? ${it} > 1 : ${it}.endsWith('b'))`;
  if (schema.items) {
    return pick([
      `${it}.all(${v}, ${inner(schema.items, v)})`,
      `${it}.exists(${v}, ${inner(schema.items, v)})`,
      `${it}.filter(${v}, ${inner(schema.items, v)}).size() < 2`,
      `${it}.all(${v}, ${it}.exists_one(w${depth}, ${v} == w${depth}))`,
      `(${it} + ${it}).size() < 4`,
      inner(schema.items, `${it}[0]`),
    ]);
  }
  if (schema.additionalProperties?.type) {
    const values = schema.additionalProperties;
    return pick([
      `${it}.all(${v}, ${inner(values, `${it}[${v}]`)})`,
      `${it}.all(k${depth}, ${v}, k${depth} != 'b' || ${inner(values, v)})`,
      `!('a' in ${it})`,
    ]);
  }
  const fields = Object.entries(schema.properties ?? {});
  if (fields.length > 0) {
    const [name, field] = pick(fields);
    const path = `${it}.${escaped(name)}`;
    return pick([`(!has(${path}) || ${inner(field, path)})`, inner(field, path), `has(${path})`]);
  }
  const byType = {
    integer: [`${it} >= 1`, `${it} % 2 == 0`, `6 / ${it} > 1`],
    number: [`${it} < 2.0`, `${it} * 2.0 != 3.0`],
    boolean: [it],
    object: [`${it} == ${it}`],
    date: [`${it}.getDayOfWeek() == 1`],
    "date-time": [`${it} > timestamp('2025-06-01T00:00:00Z')`],
    duration: [`${it} < duration('1h')`],
    byte: [`${it} != b'hi'`],
    string: [
      ...[`${it}.matches('^[a-z]+$')`, `${it}.contains(${it})`, `${it}.lowerAscii() == ${it}`, `${it}.startsWith('a')`],
      ...[
        `${it}.split('.').size() < 3`,
        `isIP(${it})`,
        `${it} + 'x' != 'ax'`,
        `${it} in ['a', 'ab']`,
        `size(${it}) > 1`,
      ],
    ],
  };
  return pick(byType[schema.format] ?? byType[schema.type]);
}

function rulesFor(roll, schema, isPaired) {
  const rule = {
    rule: condition(roll, schema, "self"),
    ...roll.some(0.25, {
      message: ["it is wrong"],
      messageExpression: [
        "'wrong: ' + string(self == self).substring(0, 1)",
        "''",
        "string(1 / (self == self ? 0 : 1))",
      ],
      reason: ["FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"],
      ...(schema.properties && { fieldPath: Object.keys(schema.properties).map((name) => `['${name}']`) }),
    }),
  };
  const transitions = [{ rule: "self == oldSelf" }, { rule: "oldSelf.hasValue()", optionalOldSelf: true }];
  return isPaired && roll.chance(0.25) ? [rule, roll.pick(transitions)] : [rule];
}

/** A structural schema. `sizes` are the bounds to choose from, and `bounded` is how often one is set. */
export function randomSchema(roll, options, depth = 3, isPaired = true) {
  const { pick, chance, some } = roll;
  const { sizes, bounded } = options;
  const child = (paired = isPaired) => randomSchema(roll, options, depth - 1, paired);
  const scalars = [
    () => ({
      type: "string",
      ...some(bounded, { maxLength: sizes }),
      ...some(0.15, {
        minLength: [1, 2],
        pattern: ["^[a-z]+$", "\\d"],
        enum: [["a", "abc"]],
        format: ["date", "date-time", "duration", "byte", "ipv4", "hostname", "whatever"],
        anyOf: [[{ format: "ipv4" }, { maxLength: 1 }]],
        not: [{ enum: ["ab"] }],
      }),
    }),
    () => ({
      type: pick(["integer", "number"]),
      ...some(0.2, {
        minimum: [0, 1.5],
        maximum: [3, 1e6],
        exclusiveMaximum: [true],
        multipleOf: [2, 0.1],
        enum: [[1, 2]],
      }),
    }),
    () => pick([{ type: "boolean" }, { "x-kubernetes-int-or-string": true, ...some(bounded, { maxLength: sizes }) }]),
  ];
  const list = (items, rest) => ({
    type: "array",
    items,
    ...some(bounded, { maxItems: sizes }),
    ...some(0.1, { minItems: [1] }),
    ...rest,
  });
  const containers = [
    () => list(child(false)),
    () => list(scalars[0](), { "x-kubernetes-list-type": "set" }),
    () =>
      list(objectOf({ key: { type: "string", maxLength: 9 }, b: child() }, { required: ["key"] }), {
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": ["key"],
      }),
    () => ({ type: "object", additionalProperties: child(), ...some(bounded, { maxProperties: sizes }) }),
    () =>
      objectOf(
        {
          a: child(),
          [pick(NAMES.slice(1))]: child(),
          c: { type: "integer", ...some(0.5, { default: [2], nullable: [true] }) },
        },
        some(0.15, {
          required: [["a"]],
          minProperties: [2],
          oneOf: [[{ required: ["a"] }, { required: ["c"], properties: { c: { minimum: 3 } } }]],
          allOf: [[{ required: ["c"] }, { maxProperties: 2 }]],
          "x-kubernetes-preserve-unknown-fields": [true],
        }),
      ),
  ];
  const schema = pick(depth > 0 && chance(0.8) ? containers : [scalars[0], ...scalars])();
  if (chance(0.1)) schema.nullable = true;
  if (chance(0.5)) schema["x-kubernetes-validations"] = rulesFor(roll, schema, isPaired);
  return schema;
}

/** Mostly of the schema's shape. Given an `earlier` value, it keeps much of it. */
export function randomValue(roll, schema, earlier) {
  const { pick, chance } = roll;
  if (earlier !== undefined && chance(0.5)) return earlier;
  if (chance(0.04)) return pick([null, null, "a", 1, [], { stray: 1 }]);
  if (schema.items) {
    return Array.from({ length: pick([0, 1, 2, 2, 3]) }, (_, i) => randomValue(roll, schema.items, earlier?.[i]));
  }
  if (schema.type === "object") {
    const keys = [
      ...Object.keys(schema.properties ?? { a: 0, "b.c": 0 }).filter(() => chance(0.85)),
      ...(chance(0.1) ? ["stray"] : []),
    ];
    const under = (key) => schema.properties?.[key] ?? schema.additionalProperties ?? { type: "string" };
    return Object.fromEntries(keys.map((key) => [key, randomValue(roll, under(key), earlier?.[key])]));
  }
  if (schema.type === "integer") return pick(NUMBERS.filter((number) => Number.isInteger(number) || chance(0.1)));
  return pick({ string: TEXTS, number: NUMBERS, boolean: [true, false] }[schema.type] ?? [1, 2, "ab", "c"]);
}

const SCHEMA_FAULTS = {
  type: [null, "object", "array", "string", "null", "text"],
  items: [null, {}, [{ type: "string" }], { type: "object" }],
  properties: [
    { metadata: { type: "string" } },
    { kind: {}, metadata: objectOf({ name: { type: "string", default: "a/b" } }) },
  ],
  additionalProperties: [true, false, { type: "string", default: 1 }],
  default: ["a", 1, {}, [], { stray: 1 }, { a: null }],
  pattern: ["(", "(?=a)", "\\pL"],
  nullable: [true],
  uniqueItems: [true],
  $ref: ["#/a"],
  anyOf: [[{ type: "integer" }, { type: "string" }], [{ description: "a", properties: { z: { default: 1 } } }]],
  not: [{ items: { nullable: true }, "x-kubernetes-validations": [{ rule: "true" }] }],
  "x-kubernetes-int-or-string": [true],
  "x-kubernetes-embedded-resource": [true],
  "x-kubernetes-preserve-unknown-fields": [true, false],
  "x-kubernetes-list-type": ["set", "map", "bag", null],
  "x-kubernetes-list-map-keys": [["a"], ["key", "key"]],
  "x-kubernetes-map-type": ["atomic", "granular"],
  "x-kubernetes-validations": [
    ...[" ", "self.", "self", "self.nope == 1", "self == oldSelf", "true &&\ntrue"].map((rule) => [{ rule }]),
    ...[
      { message: "a\nb" },
      { messageExpression: "1" },
      { reason: "Bad" },
      { fieldPath: ".a" },
      { optionalOldSelf: false },
    ].map((rest) => [{ rule: "true", ...rest }]),
  ],
};

/** Overwrites a keyword or two, somewhere in a schema. */
export function spoil(roll, schema) {
  const parts = [...Object.values(schema.properties ?? {}), schema.items, schema.additionalProperties].filter(
    (part) => part?.type,
  );
  if (parts.length > 0 && roll.chance(0.75)) return spoil(roll, roll.pick(parts));
  do {
    const keyword = roll.pick(Object.keys(SCHEMA_FAULTS));
    schema[keyword] = structuredClone(roll.pick(SCHEMA_FAULTS[keyword]));
  } while (roll.chance(0.4));
}
