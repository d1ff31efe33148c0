import { applyDefaults } from "@pratique/schema";
import { widget } from "../../../packages/cel-policy/src/policies.fixture.js";

export const targetPod = (name) =>
  applyDefaults({
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      name,
      namespace: "default",
      labels: { a: "1", "x.io/b": "2" },
      finalizers: ["x.io/a", "x.io/b", "x.io/c"],
    },
    spec: {
      containers: [
        {
          name: "a",
          image: "a:1",
          args: ["one", "two"],
          env: ["A", "B", "C", "D"].map((name) => ({ name, value: "old" })),
        },
        { name: "b", image: "b", ports: [{ containerPort: 80 }, { containerPort: 53, protocol: "UDP" }] },
      ],
    },
  });

export const targetWidget = (name) =>
  widget(name, {
    size: 1,
    plain: ["p"],
    tags: ["a", "b", "c"],
    teeth: ["a", "b", "c"].map((id) => ({ id, width: 2 })),
    groups: { g: ["x"] },
    free: { list: [1, [2, 3], { k: "v" }], map: { "a/b": 1, "m~n": 2, "": 3 }, text: "t" },
  });

const FREE_PATHS =
  "list list/0 list/1/1 list/2/k list/2/new list/3 list/4 list/- list/-1 list/-3 list/-4 list/-5 list/x list/01 list/-1/k map map/a~1b map/m~0n map/ map/new text text/below gone gone/below";
const POD_PATHS =
  "metadata/labels/a metadata/labels/x.io~1b metadata/labels metadata/annotations/a spec/containers/0/args/0 spec/containers/0/args/- spec/containers/1/image spec/containers/1/imagePullPolicy spec/containers/0/env/1 spec/hostNetwork spec/priority spec/nothing spec/dnsPolicy";
const VALUES = [
  "'t'",
  "'1'",
  "''",
  "1",
  "2.0",
  "2.5",
  "true",
  "false",
  "null",
  "[2, 3]",
  "{'k': 'v'}",
  "{}",
  "b'ab'",
  "3u",
  "9007199254740993",
  "duration('90s')",
  "timestamp('2025-01-01T00:00:00Z')",
  "[{'k': [1]}]",
  "object.metadata.name",
  "quantity('1Gi')",
  "optional.of(1)",
  "{1: 2}",
  "object.spec",
  "[object.spec]",
  "{'k': [1]}",
  "[optional.of(1)]",
];
const INITIALIZERS = [
  "Object.a{k: 1}",
  "Object.a{k: null}",
  "Object.a{k: [{'a': 1}]}",
  "Object.a{k: 1u, l: b'a'}",
  "Object.a{k: Object.a.k{l: [1]}}",
  "Object.a{k: Object.b{}}",
  "Object.a{k: duration('1s')}",
  "[Object.a{k: 1}]",
  "{'k': Object.a{k: 1}}",
];

function randomOperations({ pick, chance, times, below }, paths) {
  const count = 1 + below(2);
  const operation = (i) => {
    // The API server panics on a path through a null that the same patch put there.
    const isLast = i === count - 1;
    const values = isLast ? [...VALUES, ...INITIALIZERS] : VALUES.filter((value) => value !== "null");
    const op = pick(["add", "add", "remove", "replace", "replace", "move", "copy", "test"]);
    const from = /move|copy/.test(op) && chance(97) ? `, from: '${pick(paths)}'` : "";
    const value = /add|replace|test/.test(op) && !(isLast && chance(8)) ? `, value: ${pick(values)}` : "";
    return `JSONPatch{op: '${op}', path: '${pick(paths)}'${from}${value}}`;
  };
  return `[${times(count, operation).join(", ")}]`;
}

const struct = (path, fields) => `Object.${path}{${fields.join(", ")}}`;

function randomPodConfiguration({ pick, chance, some }) {
  const env = (name) => struct("spec.containers.env", [`name: '${name}'`, pick(["value: 'new'", "value: ''"])]);
  const port = (fields) => struct("spec.containers.ports", [fields]);
  const container = (name) =>
    struct("spec.containers", [
      `name: '${name}'`,
      ...(name > "b" ? ["image: 'new:2'"] : []),
      ...(chance(60) ? [`env: [${some([..."ABCDEFG"], 5).map(env)}]`] : []),
      ...(chance(25)
        ? [
            `ports: [${some(["containerPort: 80, name: 'p'", "containerPort: 53", "containerPort: 53, protocol: 'UDP', name: 'q'"], 2).map(port)}]`,
          ]
        : []),
      ...(chance(30)
        ? [
            pick([
              "args: ['x']",
              "args: []",
              "tty: true",
              "tty: 'yes'",
              "workingDir: null",
              "command: null",
              "securityContext: null",
              "resources: {'limits': {'cpu': 0.5}}",
              "resources: {'limits': {'cpu': '1000m'}}",
              "resources: {'limits': {'cpu': 'lots'}}",
              "nothing: 1",
              "securityContext: {'runAsUser': 1.0}",
              "securityContext: {'runAsUser': 1.5}",
              "securityContext: {'runAsUser': 1u}",
              "volumeMounts: []",
            ]),
          ]
        : []),
    ]);
  const metadata = pick([
    `finalizers: [${some([..."abcde"], 4).map((name) => `'x.io/${name}'`)}]`,
    "labels: {'c': '3'}",
    "labels: {}",
    "labels: null",
    "labels: {'a': null}",
    "finalizers: ['x.io/d', 'x.io/d']",
    "labels: object.metadata.labels",
  ]);
  return `Object{${chance(40) ? `metadata: ${struct("metadata", [metadata])}, ` : ""}spec: ${struct("spec", [`containers: [${some([..."abcd"], 3).map(container)}]`])}}`;
}

function randomWidgetConfiguration({ pick, some }) {
  const tooth = (id) => struct("spec.teeth", [`id: '${id}'`, ...pick([[], ["width: 5"]])]);
  const field = pick([
    `tags: [${some([..."abcde"], 5).map((tag) => `'${tag}'`)}]`,
    `teeth: [${some([..."abcde"], 5).map(tooth)}]`,
    pick([
      "teeth: [Object.spec.teeth{width: 1}]",
      "teeth: [{'id': 'z'}]",
      "teeth: object.spec.teeth",
      "teeth: ['a']",
      "tags: []",
      "tags: 'a'",
      "plain: ['q']",
      "groups: {'g': ['y']}",
      "groups: {'h': ['y']}",
    ]),
    `${pick(["size", "ratio"])}: ${pick(VALUES)}`,
    `free: {'${pick(["list", "map", "text", "new"])}': ${pick(VALUES)}}`,
    `free: Object.spec.free{${pick(["list", "map", "text", "new"])}: ${pick(VALUES)}}`,
  ]);
  return `Object{spec: ${struct("spec", [field])}}`;
}

/** An object to create, and the expression of a mutation for it. */
export function randomPatch(name, dice) {
  const paths = (prefix, all) => all.split(" ").map((path) => prefix + path);
  return dice.pick([
    () => [targetPod(name), randomOperations(dice, paths("/", POD_PATHS))],
    () => [targetWidget(name), randomOperations(dice, paths("/spec/free/", FREE_PATHS))],
    () => [targetPod(name), randomPodConfiguration(dice)],
    () => [targetWidget(name), randomWidgetConfiguration(dice)],
  ])();
}
