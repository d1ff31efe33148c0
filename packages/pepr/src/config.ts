import { ERROR_POLICIES, FieldError, isDnsLabel, isRecord, labelKeyProblem, labelValueProblem } from "@pratique/core";

export interface IgnoreSettings {
  alwaysIgnore?: { namespaces?: string[] };
}

/** The `pepr` field of a module's package.json. A setting that is not listed here draws a notice. */
export interface ModuleConfig extends IgnoreSettings {
  uuid: string;
  /** `reject`, `audit` or `ignore`. */
  onError?: string;
  /** Each applies only if `alwaysIgnore.namespaces` is empty. */
  admission?: IgnoreSettings;
  watch?: IgnoreSettings;
  rbac?: { apiGroups?: string[]; resources?: string[]; resourceNames?: string[]; verbs: string[] }[];
  /** `scoped` grants only `rbac`, and `admin` everything. With neither, it also gets what its `K8s()` calls need. */
  rbacMode?: string;
  /** In `process.env` while the module loads and runs. */
  env?: Record<string, string>;
  /** This and those below shape what `pratique build` writes. */
  webhookTimeout?: number;
  logLevel?: string;
  customLabels?: { namespace?: Record<string, string> };
  includedFiles?: string[];
  additionalWebhooks?: { namespace: string; failurePolicy: string }[];
  [setting: string]: unknown;
}

const IN_EFFECT = ["uuid", "onError", "alwaysIgnore", "admission", "watch", "rbac", "rbacMode", "env"];
const DESCRIPTIVE = ["name", "description", "version", "peprVersion", "appVersion"];
/** Each with what `pepr init` writes, which asks for nothing. */
const FOR_BUILD: Record<string, unknown> = {
  webhookTimeout: 10,
  logLevel: "info",
  customLabels: { namespace: { "pepr.dev": "" } },
  includedFiles: [],
  additionalWebhooks: [],
};
const RULE_FIELDS = ["apiGroups", "resources", "resourceNames", "verbs"];
const PEPR_VARIABLES_IN_EFFECT = ["PEPR_ADDITIONAL_IGNORED_NAMESPACES", "PEPR_RECONCILE_STRATEGY"];

/** Pepr too keeps a module from setting PEPR_WATCH_MODE. */
export function variablesOf({ env }: ModuleConfig): Record<string, string> {
  const given = Object.entries<unknown>(env ?? {}).filter(([name]) => name !== "PEPR_WATCH_MODE");
  return Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
}

/** Names each setting that does less than it does in Pepr. */
export function noticesOn(config: ModuleConfig): string[] {
  const known = [...IN_EFFECT, ...DESCRIPTIVE, ...Object.keys(FOR_BUILD)];
  const keysOf = (path: string, value: unknown, except: string[]): string[] =>
    Object.keys(value ?? {}).flatMap((key) => (except.includes(key) ? [] : `${path}.${key}`));
  const unused = [
    ...keysOf("pepr", config, known),
    ...keysOf("pepr.alwaysIgnore", config.alwaysIgnore, ["namespaces"]),
    ...keysOf("pepr.admission", config.admission, ["alwaysIgnore"]),
    ...keysOf("pepr.watch", config.watch, ["alwaysIgnore"]),
    ...keysOf("pepr.admission.alwaysIgnore", config.admission?.alwaysIgnore, ["namespaces"]),
    ...keysOf("pepr.watch.alwaysIgnore", config.watch?.alwaysIgnore, ["namespaces"]),
    ...[config.additionalWebhooks ?? []]
      .flat()
      .flatMap((one, i) => keysOf(`pepr.additionalWebhooks[${i}]`, one, ["namespace", "failurePolicy"])),
    ...keysOf("pepr.customLabels", config.customLabels, ["namespace"]),
    ...keysOf("pepr.env", config.env, PEPR_VARIABLES_IN_EFFECT).filter((path) =>
      /^pepr\.env\.(PEPR_|PINO_TIME_STAMP$)/.test(path),
    ),
    ...(config.rbac ?? []).flatMap((rule, i) => keysOf(`pepr.rbac[${i}]`, rule, RULE_FIELDS)),
  ];
  const overridden = (["admission", "watch"] as const).flatMap((side) =>
    config.alwaysIgnore?.namespaces?.length && config[side]?.alwaysIgnore?.namespaces?.length
      ? `pepr.${side}.alwaysIgnore`
      : [],
  );
  const forBuild = Object.entries(FOR_BUILD).flatMap(([name, usual]) =>
    JSON.stringify(config[name] ?? usual) === JSON.stringify(usual) ? [] : `pepr.${name}`,
  );
  return [
    unused.length > 0 && `Pratique does not act on ${unused.join(", ")}`,
    overridden.length > 0 && `pepr.alwaysIgnore.namespaces applies in place of ${overridden.join(" and ")}, as in Pepr`,
    forBuild.length > 0 && `only \`pratique build\` acts on ${forBuild.join(", ")}`,
    config.rbacMode === "admin" &&
      "pepr.rbacMode lets the server read and write everything in the cluster; without it, it gets what the code needs",
  ].filter((notice) => notice !== false);
}

export function checkConfig(config: unknown): void {
  if (!isRecord(config)) throw new FieldError("pepr", "is required in the first argument of PeprModule");
  if (typeof config.uuid !== "string" || config.uuid === "") throw new FieldError("pepr.uuid", "is required");
  if (config.onError !== undefined && !(ERROR_POLICIES as readonly unknown[]).includes(config.onError)) {
    throw new FieldError("pepr.onError", `must be one of ${ERROR_POLICIES.join(", ")}`);
  }
  for (const [path, side] of Object.entries({
    pepr: config,
    "pepr.admission": config.admission,
    "pepr.watch": config.watch,
  })) {
    const namespaces: unknown = (side as IgnoreSettings | undefined)?.alwaysIgnore?.namespaces ?? [];
    if (!Array.isArray(namespaces)) throw new FieldError(`${path}.alwaysIgnore.namespaces`, "must be a list");
  }
  checkRules(config.rbac);
  if (![undefined, "scoped", "admin"].includes(config.rbacMode as string | undefined))
    throw new FieldError("pepr.rbacMode", "must be scoped or admin");
  const env = config.env ?? {};
  if (!isRecord(env)) throw new FieldError("pepr.env", "must map names to text");
  for (const [name, value] of Object.entries(env)) {
    if (typeof value === "object" || value === undefined) throw new FieldError(`pepr.env.${name}`, "must be text");
  }
}

function checkRules(rules: unknown = []): void {
  if (!Array.isArray(rules) || !rules.every(isRecord)) throw new FieldError("pepr.rbac", "must be a list of rules");
  rules.forEach((rule, i) => {
    for (const field of RULE_FIELDS) {
      const { [field]: list = [] } = rule;
      if (!isTextList(list)) throw new FieldError(`pepr.rbac[${i}].${field}`, "must be a list of strings");
    }
  });
}

/** Left until a build, since nothing else reads these. */
export function checkBuildSettings(config: Record<string, unknown>): void {
  const { webhookTimeout = 10, includedFiles = [], additionalWebhooks = [], customLabels } = config;
  if (!Number.isInteger(webhookTimeout) || Number(webhookTimeout) < 1 || Number(webhookTimeout) > 30) {
    throw new FieldError("pepr.webhookTimeout", "must be from 1 to 30");
  }
  if (!isTextList(includedFiles)) throw new FieldError("pepr.includedFiles", "must be a list of strings");
  if (!Array.isArray(additionalWebhooks) || !additionalWebhooks.every(isRecord)) {
    throw new FieldError("pepr.additionalWebhooks", "must be a list of objects");
  }
  additionalWebhooks.forEach(({ namespace, failurePolicy }, i) => {
    const path = `pepr.additionalWebhooks[${i}]`;
    if (typeof namespace !== "string" || !isDnsLabel(namespace)) {
      throw new FieldError(`${path}.namespace`, "must be a namespace's name");
    }
    if (failurePolicy !== "Fail" && failurePolicy !== "Ignore") {
      throw new FieldError(`${path}.failurePolicy`, "must be Fail or Ignore");
    }
  });
  for (const [key, value] of Object.entries<unknown>((customLabels as ModuleConfig["customLabels"])?.namespace ?? {})) {
    const problem = labelKeyProblem(key) ?? (typeof value === "string" ? labelValueProblem(value) : "must be text");
    if (problem) throw new FieldError(`pepr.customLabels.namespace[${key}]`, problem);
  }
}

const isTextList = (list: unknown): boolean => Array.isArray(list) && list.every((item) => typeof item === "string");
