import {
  type AdmissionRequest,
  type GroupVersionKind,
  isAllowed,
  type KubeObject,
  type MaybePromise,
  type PolicyFinding,
  type Problem,
} from "@pratique/core";
import type { MergeShape } from "./apply-merge.js";
import type { ServerSteps, StepResult } from "./pipeline.js";

/** The name under which the API server's own objections appear among the findings. */
const API_SERVER = "api-server";

/** What the API server knows of its own kinds. `builtInRules` of `@pratique/built-in` provides all of it. */
export interface BuiltInRules {
  applyDefaults(object: KubeObject): KubeObject;
  /** An error denies the object; a warning is passed on. */
  findProblems(object: KubeObject): Problem[];
  /** Takes the place of `findProblems` for a manifest, which `kubectl apply` has decoded strictly. */
  findManifestProblems?(manifest: KubeObject, duplicateFields?: readonly string[]): Problem[];
  /** Tells which lists an update merges by key. Without it, all are replaced whole. */
  shapeOf?(kind: GroupVersionKind): MergeShape | undefined;
  admission?: BuiltInAdmission;
}

/** The API server's admission plugins and validation. The objects that it is given have their defaults, and stay as they are. */
export interface BuiltInAdmission {
  /** The mutating plugins. They run a second time if a mutator has changed the object. */
  mutate(request: AdmissionRequest, isReinvocation?: boolean): Promise<StepResult>;
  /** Fills in what the server sets, and validates the result. The object has a name. */
  validate(request: AdmissionRequest): Promise<StepResult>;
  checkQuota(request: AdmissionRequest): Promise<PolicyFinding[]>;
  checkDeletion(request: AdmissionRequest): PolicyFinding[];
  /** Hears of each admitted request before its object is stored. */
  commit(request: AdmissionRequest): MaybePromise<void>;
  /** What the object of a CREATE would be once stored, whatever might be said against it. */
  asStored(request: AdmissionRequest): Promise<KubeObject>;
  /** False only if it is certain that the API server itself has nothing to say of the Pods of a workload that it accepted. */
  mayObjectToPodsOf(workload: AdmissionRequest): MaybePromise<boolean>;
  /** For the Pod of a workload, which is created once all the manifests are in. */
  forPodsOf(workload: AdmissionRequest): BuiltInAdmission;
}

type AdmissionSteps = Pick<BuiltInAdmission, "mutate" | "validate" | "checkQuota">;

/** Only what the mutating plugins add. The workload of a review has not been decoded here, so it may hold anything. */
export function additionsOnly(rules: BuiltInRules, admission: AdmissionSteps | undefined): AdmissionSteps {
  return {
    async mutate(request, isReinvocation) {
      const object = request.object ?? {};
      const added =
        rules.findProblems(object).length === 0 ? await admission?.mutate(request, isReinvocation) : undefined;
      return { object: added?.object ?? object, findings: [] };
    },
    validate: ({ object }) => Promise.resolve({ object: object ?? {}, findings: [] }),
    checkQuota: () => Promise.resolve([]),
  };
}

/** `suffix` ends a generated name. */
export function serverSteps(rules: BuiltInRules, suffix: string, admission: AdmissionSteps | undefined): ServerSteps {
  const mutate = async (request: AdmissionRequest, object: KubeObject, isReinvocation = false): Promise<StepResult> =>
    admission?.mutate({ ...request, object }, isReinvocation) ?? { object, findings: [] };

  return {
    beforeMutation: (request) => mutate(request, rules.applyDefaults(request.object ?? {})),

    async afterMutation(request, draft) {
      const isChanged = draft !== request.object;
      const mutated = isChanged ? rules.applyDefaults(draft) : draft;
      const findings = findingsOf(identityProblems(request, draft));
      if (isChanged) findings.unshift(...findingsOf(rules.findProblems(draft), "after mutation: "));
      if (!isAllowed({ findings })) return { object: mutated, findings };

      const again = isChanged ? await mutate(request, mutated, true) : { object: mutated, findings: [] };
      const { object } = again;
      findings.push(...again.findings);
      if (!isAllowed({ findings })) return { object, mutated, findings };

      const named = withName(object, suffix);
      const validation = await admission?.validate({ ...request, name: named.metadata?.name, object: named });
      return {
        object,
        mutated,
        validated: validation?.object ?? named,
        findings: validation ? [...findings, ...validation.findings] : findings,
      };
    },

    afterValidation: (request) => admission?.checkQuota(request) ?? [],
  };
}

export function findingsOf(problems: Problem[], prefix = ""): PolicyFinding[] {
  return problems.map(({ severity, path, message }) => ({
    policy: API_SERVER,
    action: severity === "error" ? "deny" : "warn",
    message: prefix + message,
    field: path,
  }));
}

function withName(object: KubeObject, suffix: string): KubeObject {
  const { name, generateName = "" } = object.metadata ?? {};
  return name ? object : { ...object, metadata: { ...object.metadata, name: generateName.slice(0, 58) + suffix } };
}

function identityProblems({ object, operation }: AdmissionRequest, mutated: KubeObject): Problem[] {
  const fixed = (path: string, before: unknown, after: unknown): Problem[] =>
    before === after ? [] : [{ severity: "error", path, message: `a mutation may not change ${path}` }];
  const { name, generateName, namespace } = mutated.metadata ?? {};
  const unnamed: Problem = { severity: "error", path: "metadata.name", message: "name or generateName is required" };
  return [
    ...fixed("apiVersion", object?.apiVersion, mutated.apiVersion),
    ...fixed("kind", object?.kind, mutated.kind),
    ...(object?.metadata?.namespace && namespace
      ? fixed("metadata.namespace", object.metadata.namespace, namespace)
      : []),
    ...(operation === "UPDATE" ? fixed("metadata.name", object?.metadata?.name, name) : []),
    ...(name || generateName ? [] : [unnamed]),
  ];
}
