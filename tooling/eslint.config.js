import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

/** The workspace packages that each package may import. Apps may import any. */
const mayImport = {
  core: [],
  matcher: ["core"],
  mutate: ["core", "matcher"],
  validate: ["core", "matcher"],
  engine: ["core", "matcher", "mutate", "validate"],
  capability: ["core", "matcher", "watch-queue"],
  "tenant-rules": ["core", "matcher", "watch-queue"],
  cel: ["core"],
  schema: ["core", "cel"],
  "cel-policy": ["core", "matcher", "cel", "schema"],
  loader: ["core"],
  webhook: ["core"],
  tls: [],
  kube: ["core"],
  "watch-queue": ["core", "matcher"],
  registration: ["core", "matcher", "tls", "watch-queue"],
  offline: [
    "built-in",
    "cel-policy",
    "core",
    "engine",
    "exceptions",
    "image-signatures",
    "kyverno",
    "loader",
    "presets",
    "policy-reports",
    "schema",
    "tenant-rules",
    "watch-queue",
  ],
  reports: ["core", "engine", "schema"],
  testing: ["core", "engine", "kyverno", "loader", "offline", "pepr", "presets", "reports"],
  pepr: ["capability", "core", "loader", "watch-queue"],
  exceptions: ["cel-policy", "core", "matcher"],
  "policy-reports": ["core", "engine", "matcher", "reports", "watch-queue"],
  "worker-pool": ["capability", "core", "engine", "watch-queue", "webhook"],
  "built-in": ["cel", "core", "pod-security", "schema"],
  "pod-security": ["core"],
  kyverno: [
    "cel",
    "cel-policy",
    "core",
    "exceptions",
    "image-signatures",
    "loader",
    "matcher",
    "schema",
    "watch-queue",
  ],
  "image-signatures": ["core"],
  presets: ["core", "matcher", "pod-security"],
};

const tests = ["**/*.test.ts", "**/*.fixture.ts"];

function boundary(files, allowed) {
  const patterns = [
    {
      regex: `^(pratique($|/)|@pratique/(?!(${allowed.join("|")})($|/)))`,
      message: `This package may import ${allowed.join(", ") || "no workspace package"}.`,
    },
    { regex: "^(\\.\\./)+[\\w-]+/(src|dist)/", message: "Import another package by its name." },
  ];
  return { files, ignores: tests, rules: { "no-restricted-imports": ["error", { patterns }] } };
}

/** Turbo tests a package again only when it, or a package that it declares, has changed. */
function declaredOnly(name) {
  const manifest = JSON.parse(readFileSync(new URL(`../packages/${name}/package.json`, import.meta.url), "utf8"));
  const declared = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies }).concat(manifest.name);
  const patterns = [{ regex: `^(?!(${declared.join("|")})($|/))@pratique/`, message: "Add it to devDependencies." }];
  const files = tests.map((pattern) => `packages/${name}/${pattern}`);
  return { files, rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default defineConfig(
  { ignores: ["**/dist/", "bundle/", "types/", "{packages,apps}/*/types/", "**/.turbo/", "**/*.generated.ts"] },
  js.configs.recommended,
  {
    files: ["**/*.js"],
    languageOptions: { globals: { console: "readonly", process: "readonly", URL: "readonly" } },
  },
  {
    files: ["**/*.ts"],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: "tsconfig.json", tsconfigRootDir: dirname(import.meta.dirname) } },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true, allowBoolean: true }],
      // Kubernetes objects are maps with users' keys, and policies may return findings or nothing.
      "@typescript-eslint/no-dynamic-delete": "off",
      "@typescript-eslint/no-invalid-void-type": "off",
    },
  },
  {
    // Tests carry no annotations, so only the type-aware rule that catches a forgotten await applies to them.
    files: tests,
    extends: [tseslint.configs.disableTypeChecked],
    languageOptions: { parserOptions: { project: "tsconfig.json" } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": "off",
      "@typescript-eslint/no-floating-promises": "error",
    },
  },
  boundary(["packages/**/*.ts"], []),
  Object.entries(mayImport).map(([name, allowed]) => boundary([`packages/${name}/**/*.ts`], allowed)),
  Object.keys(mayImport).map(declaredOnly),
);
