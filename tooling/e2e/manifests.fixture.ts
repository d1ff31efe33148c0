import { builtInShape } from "@pratique/schema";
import fc from "fast-check";

/** Values that some default depends on, by field name. */
const TELLING_VALUES = {
  type: "RollingUpdate Recreate OnDelete ClusterIP NodePort LoadBalancer ExternalName Container Opaque".split(" "),
  kind: ["User", "Group", "ServiceAccount", "Role"],
  sessionAffinity: ["None", "ClientIP"],
  restartPolicy: ["Always", "Never"],
  image: ["nginx", "nginx:1.29", "example.com:5000/web", "example.com/web:latest", "Not An Image"],
};
const QUANTITIES = [
  0,
  2,
  0.5,
  0.0001,
  1e6,
  "0.1",
  "1000m",
  "1.5Gi",
  "1024Mi",
  "128974848",
  "129e6",
  "100u",
  " 1 ",
  "1.234",
  "1.500",
  "+2",
  "0.5Ki",
  "1e-2",
  "3000Ki",
];
const RESOURCE_NAMES = ["cpu", "memory", "hugepages-2Mi", "example.com/gpu"];

function scalar({ type, format }, name) {
  if (format === "byte") return fc.constantFrom("", "aGk=", "aG\nk=", "/+8A");
  if (format === "time") return fc.constantFrom("2025-01-02T03:04:05Z", "2025-01-02T03:04:05.678+02:00");
  if (format === "micro-time") return fc.constantFrom("2025-01-02T03:04:05.678901-01:30");
  if (type === "string") return fc.constantFrom("", ...(TELLING_VALUES[name] ?? ["text"]));
  if (type === "quantity") return fc.constantFrom(...QUANTITIES);
  if (type === "int-or-string") return fc.constantFrom(0, 80, "", "25%");
  return type === "boolean" ? fc.boolean() : fc.constantFrom(0, 1, 30, -1);
}

function valueOf(shape, name) {
  if (shape.type === "any") return fc.constant({ free: [1, null] });
  if (shape.type === "list") {
    // An autoscaler's `policies: []` is the one empty list that gets no default, and the server then refuses it.
    return fc.array(orNull(valueOf(shape.items, name)), { minLength: name === "policies" ? 1 : 0, maxLength: 2 });
  }
  if (shape.type !== "object") return scalar(shape, name);
  if (shape.values) {
    const keys = shape.values.type === "quantity" ? RESOURCE_NAMES : ["app", "tier"];
    return fc.dictionary(fc.constantFrom(...keys), orNull(valueOf(shape.values, name)), { noNullPrototype: true });
  }
  const fields = [...shape.fields].filter(
    ([key]) => key !== "managedFields" && !(key === "status" && shape.fields.has("spec")),
  );
  // Wide structs get few of their fields, so that an empty Volume turns up, and a manifest stays small.
  const share = shape.name === "Volume" ? 0.05 : fields.length > 12 ? 0.4 : 0.7;
  const entries = fields.map(([key, field]) =>
    fc.oneof(
      { weight: Math.round(100 * share), arbitrary: orNull(valueOf(field.shape, key)).map((value) => [[key, value]]) },
      { weight: Math.round(100 * (1 - share)), arbitrary: fc.constant([]) },
    ),
  );
  return fc.tuple(...entries).map((pairs) => Object.fromEntries(pairs.flat()));
}

const orNull = (arbitrary) => fc.option(arbitrary, { freq: 12 });

/** Manifests that decode, and that use any of a kind's fields. Few of them would pass validation. */
export function randomManifests({ group, version, kind, namespaced }, count, seed) {
  const bodies = fc.sample(valueOf(builtInShape({ group, version, kind }), ""), {
    numRuns: count,
    seed,
    unbiased: true,
  });
  return bodies.map(({ metadata, ...body }) => ({
    ...body,
    apiVersion: group ? `${group}/${version}` : version,
    kind,
    metadata: {
      name: "sample",
      ...(namespaced && { namespace: "default" }),
      labels: metadata?.labels ?? null,
      annotations: metadata?.annotations ?? null,
    },
  }));
}
