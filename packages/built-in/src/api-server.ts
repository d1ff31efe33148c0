import {
  type AdmissionRequest,
  type ClusterView,
  isCustomResourceDefinition,
  isNamespaceKind,
  isRecord,
  type k8s,
  type KubeObject,
  type MaybePromise,
  type Plugin,
  type PolicyFinding,
  type Problem,
  qualifiedResource,
  recordOf,
  releasesAfterBuiltIn,
} from "@pratique/core";
import { builtInShape, findBuiltInFieldProblems } from "@pratique/schema/fields";
import { ClusterReader, type ReaderOptions } from "./admission/cluster-reader.js";
import { checkNamespaceDeletion } from "./admission/namespace-lifecycle.js";
import { runMutatingPlugins, runValidatingPlugins } from "./admission/plugins.js";
import { mayObjectToPods } from "./admission/plain-pods.js";
import { QuotaAdmission } from "./admission/resource-quota.js";
import { CustomResources } from "./custom-resources.js";
import { Findings } from "./findings.js";
import { CREATED, ServerFields } from "./server-fields/fill.js";
import { withAppArmorFields } from "./server-fields/pod.js";
import { ServiceRanges } from "./server-fields/service-ranges.js";
import type { ServerKindsOptions } from "./server-kinds.js";
import { validateDecoded } from "./validation/index.js";
import { validateKnownFields } from "./validation/new-fields.js";

export interface ApiServerOptions extends ServerKindsOptions {
  /** The objects that exist. Add each admitted one, after `commit`. */
  cluster: ClusterView;
  /** Whether that is a whole cluster, so that an object which is not in it is known to be missing. */
  isComplete?: boolean;
  /** Whether the admission plugins run. By default they do. */
  plugins?: boolean;
  /** Whether built-in kinds are validated. By default they are. */
  validation?: boolean;
  /** More validation of a built-in kind, such as of an admission policy's CEL. */
  lint?: (object: KubeObject) => MaybePromise<Problem[]>;
  /** The policies. One that was made from a CRD tells which fields of its resources are unknown. */
  policies?: readonly Plugin[];
}

export interface Step {
  object: KubeObject;
  findings: PolicyFinding[];
}

/** What lasts from one request to the next. */
export interface ServerState {
  options: ApiServerOptions;
  /** For the manifests, and for the Pods of workloads, which come after all of them. */
  readers: { manifests: ClusterReader; pods: ClusterReader };
  quotas: QuotaAdmission;
  services: ServiceRanges;
  fields: ServerFields;
  customResources: CustomResources;
}

export function createState(options: ApiServerOptions): ServerState {
  const { cluster, kubernetesVersion } = options;
  const admitted = cluster.admitted ?? cluster;
  const noticed = new Set<string>();
  const notice = (message: string): void => {
    if (!noticed.has(message)) options.notice?.(message);
    noticed.add(message);
  };
  const reading = { named: cluster, knowsAll: completenessOf(admitted, options), notice };
  const manifests = new ClusterReader({ ...reading, listed: admitted });
  const services = new ServiceRanges(admitted, notice);
  return {
    options,
    readers: { manifests, pods: new ClusterReader({ ...reading, listed: cluster }) },
    quotas: new QuotaAdmission(manifests),
    services,
    fields: new ServerFields(services),
    customResources: new CustomResources(admitted, { kubernetesVersion, notice }),
  };
}

/** Whoever gives some of a cluster's PriorityClasses or RuntimeClasses at the start is taken to give them all. */
function completenessOf(cluster: ClusterView, { isComplete }: ApiServerOptions): ReaderOptions["knowsAll"] {
  if (isComplete) return () => Promise.resolve(true);
  const given = new Map([
    ["PriorityClass", cluster.list({ group: "scheduling.k8s.io", version: "v1", kind: "PriorityClass" })],
    ["RuntimeClass", cluster.list({ group: "node.k8s.io", version: "v1", kind: "RuntimeClass" })],
  ]);
  return async (kind) => Boolean((await given.get(kind))?.length);
}

/** The API server's own steps in admission. Objects come with their defaults, and are never changed in place. */
export class ApiServer {
  readonly #cluster: ClusterReader;

  /** With `workload`, the requests are for its Pods. */
  constructor(
    private readonly state: ServerState,
    private readonly workload?: AdmissionRequest,
  ) {
    this.#cluster = workload ? state.readers.pods : state.readers.manifests;
  }

  forPodsOf(workload: AdmissionRequest): ApiServer {
    return new ApiServer(this.state, workload);
  }

  /** False only if it is certain that the API server itself has nothing to say of the workload's Pods. */
  mayObjectToPodsOf(workload: AdmissionRequest): MaybePromise<boolean> {
    return mayObjectToPods(workload, this.state.readers.pods);
  }

  /** A CRD's pruning and defaults, and the mutating plugins. */
  async mutate(request: AdmissionRequest, isReinvocation = false): Promise<Step> {
    const { customResources, options } = this.state;
    const findings = new Findings();
    let object = request.object ?? {};
    // It is no longer among the later manifests.
    if (!this.workload) this.#forget(request);
    const definition = await customResources.definitionFor(request);
    if (definition) {
      object = await customResources.decode(
        definition,
        request,
        !isReinvocation && options.validation !== false,
        findings,
      );
    } else if (!isReinvocation && options.validation !== false && !builtInShape(request.kind)) {
      await customResources.denyUnknownFields(options.policies ?? [], request, findings);
    }
    if (options.plugins !== false && !findings.isDenied) {
      object = await runMutatingPlugins(definition ? { ...request, object } : request, this.#cluster, findings);
    }
    return { object, findings: findings.all };
  }

  /** Fills in what the server sets, validates the result, and runs the validating plugins. */
  async validate(given: AdmissionRequest): Promise<Step> {
    const { customResources, fields, options } = this.state;
    const findings = new Findings();
    const definition = await customResources.definitionFor(given);
    const confined = definition ? { ...given, object: await customResources.asStored(definition, given) } : given;
    const request = { ...given, object: fields.fill(confined) };

    if (definition) await customResources.validate(definition, request, findings);
    else if (options.validation !== false) await this.#validateKind(request, findings);
    // After validation, which warns of an annotation that has no field beside it.
    if (!given.oldObject && qualifiedResource(given.resource) === "pods")
      request.object = withAppArmorFields(request.object);
    if (options.plugins !== false && !findings.isDenied) await runValidatingPlugins(request, this.#cluster, findings);
    return { object: request.object, findings: findings.all };
  }

  async checkQuota(request: AdmissionRequest): Promise<PolicyFinding[]> {
    const quotas = await this.#quotasOf(request);
    if (quotas.length === 0) return [];
    const findings = new Findings();
    const replacesAnother = this.workload?.operation === "UPDATE";
    await this.state.quotas.check(request, quotas, findings.denyAs("ResourceQuota"), replacesAnother);
    return findings.all;
  }

  checkDeletion(request: AdmissionRequest): PolicyFinding[] {
    const findings = new Findings();
    if (this.state.options.plugins !== false) checkNamespaceDeletion(request, findings.denyAs("NamespaceLifecycle"));
    return findings.all;
  }

  /** Counts an admitted request against its quotas. Call it before the object is stored. */
  async commit(request: AdmissionRequest): Promise<void> {
    const quotas = await this.#quotasOf(request);
    if (quotas.length > 0) await this.state.quotas.commit(request, quotas);
    this.#forget(request);
  }

  /** What the object of a CREATE would be once stored, whatever might be said against it. What it states itself stays. */
  async asStored(request: AdmissionRequest): Promise<KubeObject> {
    const given = request.object ?? {};
    if (findBuiltInFieldProblems(given).some(({ reason }) => reason === "mistyped")) return given;
    const { object: mutated } = await this.mutate(request, true);
    const filled = this.state.fields.fill({ ...request, object: mutated });
    const { labels, annotations, finalizers, ...stated } = given.metadata ?? {};
    const metadata = { ...filled.metadata, creationTimestamp: CREATED.stored, resourceVersion: "1", ...stated };
    const status = isRecord(given.status) ? { ...recordOf(filled.status), ...given.status } : given.status;
    return { ...filled, metadata, ...(status !== undefined && { status }) };
  }

  async #validateKind(request: AdmissionRequest & { object: KubeObject }, findings: Findings): Promise<void> {
    const { object, oldObject, kind, resource } = request;
    const { options, services } = this.state;
    const step = "validation";
    const isBuiltIn = builtInShape(kind) !== undefined;
    const validate = releasesAfterBuiltIn(options.kubernetesVersion) === 0 ? validateDecoded : validateKnownFields;
    const problems = await validate(object, oldObject ?? undefined);
    // A custom kind that is served has its CRD among the policies, which gives the same warnings.
    const isJudgedLater = !isBuiltIn && (await options.cluster.resourceOf(kind)) !== undefined;
    findings.addProblems(step, isJudgedLater ? problems.filter(({ severity }) => severity === "error") : problems);
    if (findings.isDenied) return;
    if (isCustomResourceDefinition(object)) {
      const { lintCustomResourceDefinition } = await import("@pratique/schema");
      findings.addProblems(step, lintCustomResourceDefinition(object, options).problems);
    } else if (qualifiedResource(resource) === "services") {
      await services.check(object, oldObject, findings.denyAs(step));
    } else if (options.lint && isBuiltIn) {
      findings.addProblems(step, await options.lint(object));
    }
  }

  #forget({ kind }: AdmissionRequest): void {
    this.state.readers.manifests.forget(kind);
    this.state.readers.pods.forget(kind);
  }

  #quotasOf({ kind, namespace }: AdmissionRequest): MaybePromise<readonly k8s.ResourceQuota[]> {
    const isSubject = this.state.options.plugins !== false && namespace && !isNamespaceKind(kind);
    return isSubject ? this.#cluster.list("ResourceQuota", namespace) : [];
  }
}
