import type { k8s, KubeObject } from "@pratique/core";

type Schema = k8s.JSONSchemaProps;

const STEP_KINDS = ["header", "mirror", "redirect", "rewrite", "retry", "limit"];
const PATTERNS = [
  "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$",
  "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$",
  "^(\\*\\.)?[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z]{2,})+$",
  "^[A-Za-z0-9!#$%&'*+.^_`|~-]+$",
  "^([0-9]{1,5}(h|m|s|ms)){1,4}$",
  "^[A-Z][a-zA-Z0-9]*$",
  "^/([-\\w.~]|%[0-9a-fA-F]{2}|/)*$",
  "^$|^[a-z][a-z0-9.-]*$",
  "^https?://[^/:]+(:[0-9]{1,5})?$",
  "^[a-z.]+/[A-Za-z0-9_-]+$",
  "^[A-Za-z]([\\w,:]*\\w)?$",
];
const PROSE = "This line stands in for the prose that documents a field of a real API.\n".repeat(8);

const described = (schema: Schema): Schema => ({ description: PROSE, ...schema });
const rules = (...sources: string[]): Schema => ({
  "x-kubernetes-validations": sources.map((rule, i) => ({ rule, message: `condition ${i + 1} does not hold` })),
});
const text = (pattern: number, rest: Schema = {}): Schema =>
  described({ type: "string", maxLength: 63, pattern: PATTERNS[pattern % PATTERNS.length], ...rest });
const number = (fallback?: number): Schema =>
  described({ type: "integer", minimum: 0, maximum: 65_535, default: fallback });
const object = (properties: Record<string, Schema>, rest: Schema = {}): Schema =>
  described({ type: "object", properties, ...rest });
const list = (items: Schema, rest: Schema = {}): Schema => described({ type: "array", maxItems: 8, items, ...rest });

function target(): Schema {
  return object(
    {
      group: text(7, { default: "" }),
      kind: text(5, { default: "Service" }),
      name: text(1),
      zone: text(0),
      port: number(),
    },
    { required: ["name"], ...rules("(size(self.group) == 0 && self.kind == 'Service') ? has(self.port) : true") },
  );
}

/** A list of a union, with the rules that keep a union sound. */
function steps(): Schema {
  const settings = (i: number): Schema =>
    object(
      {
        mode: described({ type: "string", enum: ["Append", "Replace"], default: i % 2 === 0 ? "Append" : undefined }),
        value: text(i + 2),
        extra: list(object({ name: text(3), value: text(i + 5) }, { required: ["name"] })),
        ...(i === 1 && { target: target() }),
        code: number(),
        timeout: text(4),
      },
      rules(
        "self.mode == 'Replace' ? has(self.value) && !self.value.contains('//') : !has(self.extra) || self.extra.size() > 0",
        "!has(self.timeout) || duration(self.timeout) == duration('0s') || duration(self.timeout) <= duration('1h')",
      ),
    );
  const step = object(
    {
      type: described({ type: "string", enum: STEP_KINDS }),
      ...Object.fromEntries(STEP_KINDS.map((kind, i) => [kind, settings(i)])),
    },
    rules(
      ...STEP_KINDS.flatMap((kind) => [
        `!(has(self.${kind}) && self.type != '${kind}')`,
        `has(self.${kind}) || self.type != '${kind}'`,
      ]),
    ),
  );
  return list(step, rules(...STEP_KINDS.map((kind) => `self.filter(step, step.type == '${kind}').size() <= 1`)));
}

function router(): Schema {
  const path = object(
    {
      type: described({ type: "string", enum: ["Exact", "Prefix"], default: "Prefix" }),
      value: text(6, { default: "/" }),
    },
    {
      default: { type: "Prefix", value: "/" },
      ...rules(
        ...["//", "/./", "/../", "%2f", "%2F", "#", "?", ";", " "].map(
          (part) => `self.type in ['Exact', 'Prefix'] ? !self.value.contains('${part}') : true`,
        ),
        "self.value.matches('^/[-A-Za-z0-9/._~%]*$')",
      ),
    },
  );
  const pairs = list(object({ name: text(3), value: text(10), exact: described({ type: "boolean", default: true }) }));
  const match = object({ path, headers: pairs, query: pairs, method: text(5) });
  const route = object(
    {
      name: text(0),
      matches: list(match, { default: [{ path: { type: "Prefix", value: "/" } }] }),
      steps: steps(),
      backends: list(object({ target: target(), weight: number(1), steps: steps() })),
    },
    rules(
      ...STEP_KINDS.flatMap((kind) => [
        `(has(self.steps) && self.steps.exists_one(s, has(s.${kind}) && has(s.${kind}.value) && s.${kind}.mode == 'Replace')) ? (size(self.matches) == 1 && has(self.matches[0].path) && self.matches[0].path.type == 'Prefix') : true`,
        `!has(self.backends) || self.backends.filter(b, has(b.steps) && b.steps.exists(s, has(s.${kind}) && has(s.${kind}.code))).size() < 2`,
      ]),
    ),
  );
  const parents = list(
    target(),
    rules(
      "self.all(a, self.exists_one(b, a.group == b.group && a.kind == b.kind && a.name == b.name && has(a.zone) == has(b.zone) && (!has(a.zone) || a.zone == b.zone)))",
      "self.all(a, self.all(b, a.name == b.name ? has(a.port) == has(b.port) : true))",
    ),
  );
  return object({ hostnames: list(text(2)), origins: list(text(8)), owner: text(9), parents, routes: list(route) });
}

/**
 * With one router, a CRD of the size of Gateway API's HTTPRoute: two versions of a schema with about 200 fields,
 * 90 rules, 11 patterns and long descriptions.
 */
export function routerCrd(routers: number): KubeObject {
  const spec = object(Object.fromEntries(Array.from({ length: routers }, (_, i) => [`router${i}`, router()])));
  const version = (name: string, storage: boolean): object => ({
    name,
    served: true,
    storage,
    schema: { openAPIV3Schema: object({ spec }) },
  });
  const crd = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "routers.example.com" },
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { plural: "routers", kind: "Router" },
      versions: [version("v1", true), version("v1beta1", false)],
    },
  };
  // As if read from a file: no node is shared, and none is undefined.
  return JSON.parse(JSON.stringify(crd)) as KubeObject;
}
