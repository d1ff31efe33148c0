import type { Capability } from "@pratique/capability";
import {
  type AdmissionRequest,
  andThen,
  type ClusterNeed,
  cloneJson,
  declarePlugins,
  type ErrorPolicy,
  FieldError,
  type Finding,
  isRecord,
  KEY_STRATEGIES,
  type PatchOperation,
  type Plugin,
  type PluginSettings,
  stringifyJson,
  type Validator,
} from "@pratique/core";
import type { ConfiguredSource } from "@pratique/loader";
import { checkConfig, type IgnoreSettings, type ModuleConfig, noticesOn, variablesOf } from "./config.js";

/** The plugin that stands for a module as a whole. */
export interface ModulePlugin extends Plugin {
  peprConfig: ModuleConfig;
  capabilities: readonly Capability[];
  /** Its code reads `managedFields`, where it may look for Pepr's name. */
  readsManagedFields?: boolean;
}

export const isModulePlugin = (plugin: Plugin): plugin is ModulePlugin => "peprConfig" in plugin;

/** What Pepr's `rbacMode: admin` grants. */
const ADMIN_RULE = {
  apiGroups: ["*"],
  resources: ["*"],
  verbs: ["create", "delete", "get", "list", "patch", "update", "watch"],
};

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
export class PeprModule implements ConfiguredSource {
  readonly parts: readonly Capability[];
  readonly env: Readonly<Record<string, string>>;
  readonly notices: readonly string[];
  readonly #config: ModuleConfig;
  readonly #options: ModuleOptions;

  constructor(
    manifest: { description?: string; pepr: ModuleConfig },
    capabilities: Capability[] = [],
    options: ModuleOptions = {},
  ) {
    checkConfig(manifest.pepr);
    checkCapabilities(capabilities);
    this.env = variablesOf(manifest.pepr);
    this.notices = noticesOn(manifest.pepr);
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
    const { uuid, onError = settings.onError, alwaysIgnore, admission, watch, rbac = [], rbacMode } = this.#config;
    const { beforeHook, afterHook } = this.#options;
    const { PEPR_ADDITIONAL_IGNORED_NAMESPACES: additional, PEPR_RECONCILE_STRATEGY: strategy } = this.env;
    const reconcileStrategy = settings.reconcileStrategy ?? KEY_STRATEGIES.find((known) => known === strategy);
    const ignoredBy = (side?: IgnoreSettings): string[] | undefined => {
      const listed = alwaysIgnore?.namespaces?.length ? alwaysIgnore.namespaces : side?.alwaysIgnore?.namespaces;
      return additional ? [...(listed ?? []), ...(additional.match(/[^\s,]+/g) ?? [])] : listed;
    };
    const ignored = { admission: ignoredBy(admission), watch: ignoredBy(watch) };
    const plugins = this.parts
      .flatMap((part) =>
        part.toPlugins({
          ...settings,
          reconcileStrategy,
          onError: onError as ErrorPolicy | undefined,
          moduleId: uuid,
          ignored,
        }),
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
    const needs = (rbacMode === "admin" ? [...rbac, ADMIN_RULE] : rbac).flatMap(needsOf);
    const own: ModulePlugin = {
      name: `module/${uuid}`,
      hooks,
      needs,
      peprConfig: this.#config,
      capabilities: this.parts,
    };
    return [...plugins, own];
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

function checkCapabilities(capabilities: unknown): void {
  const isCapability = (one: unknown): boolean => isRecord(one) && typeof one.toPlugins === "function";
  if (!Array.isArray(capabilities) || capabilities.length === 0 || !capabilities.every(isCapability)) {
    throw new FieldError("capabilities", "must be a list of one or more capabilities");
  }
}
