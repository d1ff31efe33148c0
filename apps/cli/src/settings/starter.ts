import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";

const SCHEMAS = ".pratique/schemas";
/** The starter's files that have a schema. */
const SCHEMA_OF: Record<string, string> = {
  "pratique.yaml": "settings.schema.json",
  "policies/tenant.yaml": "tenant.schema.json",
  "tests/policies.test.yaml": "test.schema.json",
};

/** It passes every preset, and leaves `runAsNonRoot` to the starter's own mutator. */
const HARDENED_POD = `apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: shop
spec:
  securityContext:
    seccompProfile: { type: RuntimeDefault }
  containers:
    - name: web
      image: registry.example.com/shop/web:1.4.2
      ports: [{ name: http, containerPort: 8080 }]
      readinessProbe: { httpGet: { path: /ready, port: http } }
      livenessProbe: { httpGet: { path: /health, port: http } }
      resources:
        requests: { cpu: 100m, memory: 128Mi }
        limits: { memory: 128Mi }
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: { drop: [ALL] }
`;

/** Adds the settings file to a starter project, and the schemas with which editors check its files. */
export async function withSettings(
  starter: Record<string, string>,
  presets: readonly string[],
): Promise<Record<string, string>> {
  const files: Record<string, string> = {
    ...starter,
    ...(presets.length > 0 && { "manifests/web.yaml": HARDENED_POD }),
    "pratique.yaml": `# Options for every command that is run in this folder. Flags win over them.
policies: [policies]
${presets.length > 0 ? `presets: [${presets.join(", ")}]` : "# presets: [recommended, pod-security-baseline]"}
`,
  };
  for (const [path, schema] of Object.entries(SCHEMA_OF)) {
    const toRoot = "../".repeat(path.split("/").length - 1);
    files[path] = `# yaml-language-server: $schema=${toRoot}${SCHEMAS}/${schema}\n${files[path] ?? ""}`;
  }
  for (const schema of [...Object.values(SCHEMA_OF), "policy-exception.schema.json"]) {
    const source = createRequire(import.meta.url).resolve(`pratique/schemas/${schema}`);
    files[`${SCHEMAS}/${schema}`] = await readFile(source, "utf8");
  }
  return files;
}
