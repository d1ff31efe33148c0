import type { Capability } from "@pratique/capability";
import {
  type AdmissionRequest,
  andThen,
  type ClusterNeed,
  cloneJson,
  declarePlugins,
  ERROR_POLICIES,
  type ErrorPolicy,
  FieldError,
  type Finding,
  isRecord,
  type PatchOperation,
  type Plugin,
  type PluginSettings,
  type PluginSource,
  stringifyJson,
  type Validator,
} from "@pratique/core";

interface Ignoring {
  alwaysIgnore?: { namespaces?: string[] };
}

/** The `pepr` field of a module's package.json. Settings that are not listed here have no effect. */
export interface ModuleConfig extends Ignoring {
  uuid: string;
  /** `reject`, `audit` or `ignore`. */
  onError?: string;
  /** Each applies only if `alwaysIgnore.namespaces` is empty. */
  admission?: Ignoring;
  watch?: Ignoring;
  rbac?: { apiGroups?: string[]; resources?: string[]; resourceNames?: string[]; verbs: string[] }[];
  [setting: string]: unknown;
}

interface HookResponse {
  uid: string;
  allowed: boolean;
  warnings?: string[];
  status?: { code?: number; message: string };
  patchType?: "JSONPatch";
  /** In base64. */
  patch?: string;
}

export interface ModuleOptions {
  deferStart?: boolean;
  /** Gets a copy of each request. Not awaited. If it throws, the request is denied. */
  beforeHook?: (request: AdmissionRequest) => unknown;
  /** Gets the response to each mutation request, and of each Validate action. */
  afterHook?: (response: HookResponse) => unknown;
}

/** Declares capabilities and their settings to the loader. It opens no port. */
export class PeprModule implements PluginSource {
  readonly parts: readonly Capability[];
  readonly #config: ModuleConfig;
  readonly #options: ModuleOptions;

  constructor(
    manifest: { description?: string; pepr: ModuleConfig },
    capabilities: Capability[] = [],
    options: ModuleOptions = {},
  ) {
    checkModule(manifest.pepr, capabilities);
    this.parts = [...capabilities];
    this.#config = manifest.pepr;
    this.#options = options;
    declarePlugins(this);
  }

  /** Does nothing: `pratique serve` listens. */
  start(_port?: unknown): void {
    return;
  }

  toPlugins(settings: PluginSettings = {}): Plugin[] {
    const { uuid, onError = settings.onError, alwaysIgnore, admission, watch, rbac = [] } = this.#config;
    const { beforeHook, afterHook } = this.#options;
    const ignoredBy = (side?: Ignoring): string[] | undefined =>
      alwaysIgnore?.namespaces?.length ? alwaysIgnore.namespaces : side?.alwaysIgnore?.namespaces;
    const ignored = { admission: ignoredBy(admission), watch: ignoredBy(watch) };
    const plugins = this.parts
      .flatMap((part) =>
        part.toPlugins({ ...settings, onError: onError as ErrorPolicy | undefined, moduleId: uuid, ignored }),
      )
      .map((plugin) =>
        afterHook ? { ...plugin, validators: plugin.validators?.map((one) => reporting(one, afterHook)) } : plugin,
      );
    const hooks: Plugin["hooks"] = (beforeHook ?? afterHook) && {
      before: (_phase, request) => void beforeHook?.(cloneJson(request)),
      after: (phase, { uid }, { findings, patch }) => {
        if (phase === "mutate") afterHook?.(responseOf(uid, findings, patch));
      },
    };
    return [...plugins, { name: `module/${uuid}`, hooks, needs: rbac.flatMap(needsOf) }];
  }
}

function reporting(validator: Validator, afterHook: (response: HookResponse) => unknown): Validator {
  return {
    ...validator,
    validate: (request, context) =>
      andThen(validator.validate(request, context), (findings) => {
        afterHook(responseOf(request.uid, findings));
        return findings;
      }),
  };
}

function responseOf(uid: string, findings: readonly Finding[], patch?: PatchOperation[]): HookResponse {
  const denials = findings.filter(({ action }) => action === "deny");
  const warnings = findings.filter(({ action }) => action === "warn").map(({ message }) => message);
  return {
    uid,
    allowed: denials.length === 0,
    ...(warnings.length > 0 && { warnings }),
    ...(denials[0] && { status: { code: denials[0].code, message: denials.map(({ message }) => message).join("; ") } }),
    ...(patch && { patchType: "JSONPatch", patch: Buffer.from(stringifyJson(patch)).toString("base64") }),
  };
}

/** A rule names resources, and neither kinds nor versions. */
function needsOf({
  apiGroups = [],
  resources = [],
  resourceNames,
  verbs,
}: NonNullable<ModuleConfig["rbac"]>[number]): ClusterNeed[] {
  return apiGroups.flatMap((group) =>
    resources.map((path) => {
      const [resource, subresource] = path.split("/");
      // An empty list is every name in a rule, and none in a need.
      const names = resourceNames?.length ? resourceNames : undefined;
      return { kind: { group, version: "*", kind: "*" }, resource, subresource, resourceNames: names, verbs };
    }),
  );
}

function checkModule(config: unknown, capabilities: unknown): void {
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
    const namespaces: unknown = (side as Ignoring | undefined)?.alwaysIgnore?.namespaces ?? [];
    if (!Array.isArray(namespaces)) throw new FieldError(`${path}.alwaysIgnore.namespaces`, "must be a list");
  }
  checkRules(config.rbac);
  const isCapability = (one: unknown): boolean => isRecord(one) && typeof one.toPlugins === "function";
  if (!Array.isArray(capabilities) || capabilities.length === 0 || !capabilities.every(isCapability)) {
    throw new FieldError("capabilities", "must be a list of one or more capabilities");
  }
}

function checkRules(rules: unknown = []): void {
  if (!Array.isArray(rules) || !rules.every(isRecord)) throw new FieldError("pepr.rbac", "must be a list of rules");
  rules.forEach((rule, i) => {
    for (const field of ["apiGroups", "resources", "resourceNames", "verbs"]) {
      const { [field]: list = [] } = rule;
      if (!Array.isArray(list) || list.some((item) => typeof item !== "string")) {
        throw new FieldError(`pepr.rbac[${i}].${field}`, "must be a list of strings");
      }
    }
  });
}
