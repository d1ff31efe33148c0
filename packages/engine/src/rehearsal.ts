import {
  type AdmissionRequest,
  andThen,
  type ApiResource,
  apiVersionOf,
  builtInResources,
  DEFAULT_NAMESPACE,
  type GroupVersionKind,
  isAllowed,
  isKubeError,
  kindKey,
  kindOf,
  type KubeObject,
  type MaybePromise,
  type MemoryCluster,
  placeIn,
  type Plugin,
  type PolicyFinding,
  type Problem,
  requestFor,
  resourcesDefinedBy,
  type UserInfo,
} from "@pratique/core";
import { podMatchesOf } from "@pratique/matcher";
import { isFromServer, lastManifestOf, mergeApplied } from "./apply-merge.js";
import { type AssumedResource, assumeResource } from "./assumed-resource.js";
import { misnamedKindProblems } from "./misnamed-kind.js";
import { admit, type Outcome, type PipelineOptions } from "./pipeline.js";
import { RehearsalView } from "./rehearsal-view.js";
import { additionsOnly, type BuiltInRules, findingsOf, serverSteps } from "./server-steps.js";
import { GENERATED_SUFFIX } from "./workloads/controller-pod.js";

export interface RehearsalOptions extends PipelineOptions {
  /** The engine's cluster. Admitted manifests are added to it. Only a `RehearsalView` can show policies the later ones. */
  cluster: MemoryCluster | RehearsalView;
  /** For manifests that name none. By default `default`. */
  namespace?: string;
  /** Who applies the manifests. By default an administrator. */
  user?: UserInfo;
  /** Told, once each, of the ways in which a real cluster would treat a manifest differently. */
  notice?: (message: string) => void;
}

/** The namespaces that Pratique's webhooks leave out, so that they can never lock a cluster. */
export const UNWATCHED_NAMESPACES = ["kube-system", DEFAULT_NAMESPACE];

interface Located {
  resource: ApiResource;
  manifest: KubeObject;
  existing: KubeObject | undefined;
}

/** Admission as the API server would run it, with no API server. */
export class Rehearsal {
  readonly #view: RehearsalView;
  /** Of the objects that this rehearsal has stored. */
  readonly #lastApplied = new WeakMap<KubeObject, KubeObject>();
  readonly #noticed = new Set<string>();
  readonly #assumed = new Map<string, AssumedResource>();
  readonly #askedOfLive = new Set<string>();
  readonly #judgesPods = new WeakMap<readonly Plugin[], boolean>();
  #requests = 0;

  constructor(private readonly options: RehearsalOptions) {
    const { cluster, engine } = options;
    this.#view = cluster instanceof RehearsalView ? cluster : new RehearsalView(cluster);
    // A connected server installs the CRDs that plugins bring.
    for (const { definition } of engine.plugins.flatMap(({ needs = [] }) => needs)) {
      if (definition) this.#view.memory.define(resourcesDefinedBy(definition));
    }
  }

  /**
   * Judges a request as it is given. It changes nothing for the next. As in a webhook, a workload's Pod gets the
   * defaults of the rules, and what the API server would refuse is left to it.
   */
  review(request: AdmissionRequest, loadRules?: () => MaybePromise<BuiltInRules>): Promise<Outcome> {
    if (!loadRules) return admit(request, this.options);
    return admit(request, this.options, {
      async podSteps(workload) {
        const rules = await loadRules();
        return serverSteps(rules, GENERATED_SUFFIX, additionsOnly(rules, rules.admission?.forPodsOf(workload)));
      },
    });
  }

  /** Takes manifests as one set: lookups see each from now on, until it is applied. */
  async expect(manifests: readonly KubeObject[], rules: BuiltInRules): Promise<void> {
    const { namespace: fallback = "default" } = this.options;
    const firsts = new Map<string, KubeObject>();
    for (const manifest of manifests) {
      const kind = kindOf(manifest);
      const { name, namespace } = manifest.metadata ?? {};
      if (this.#view.live) await this.#discover(kind);
      const key = `${kind.group}/${kind.kind}/${namespace || fallback}/${name ?? ""}`;
      if (name && !firsts.has(key)) firsts.set(key, manifest);
    }
    this.#view.later.set(firsts.values(), (manifest) => {
      if (rules.findProblems(manifest).some(({ severity }) => severity === "error")) return undefined;
      return rules.applyDefaults(placeIn(fallback, manifest, this.#resourceOf(kindOf(manifest))));
    });
  }

  /** Judges a manifest as `kubectl apply` would have it judged. Once admitted, it exists. */
  async apply(given: KubeObject, rules: BuiltInRules, duplicateFields?: readonly string[]): Promise<Outcome> {
    this.#view.later.remove(given);
    const { resource, manifest, existing } = await this.#locate(given);
    const problems = rules.findManifestProblems?.(manifest, duplicateFields) ?? rules.findProblems(manifest);
    const namesKind = problems.some(({ path }) => path === "apiVersion" || path === "kind");
    const objections = findingsOf(namesKind ? problems : [...this.#unservedProblems(resource), ...problems]);
    const old = existing ? await this.#asStored(existing, resource, rules) : null;
    if (!isAllowed({ findings: objections })) return refusal(this.#requestFor(resource, manifest, old), objections);

    const last = existing && (this.#lastApplied.get(existing) ?? lastManifestOf(existing));
    const wanted = old ? mergeApplied(old, last, manifest, rules.shapeOf?.(resource)) : manifest;
    const request = this.#requestFor(resource, wanted, old);
    const steps = serverSteps(rules, String(this.#requests).padStart(5, "0"), rules.admission);
    const outcome = await admit(request, this.options, {
      steps,
      podSteps: (workload) => serverSteps(rules, GENERATED_SUFFIX, rules.admission?.forPodsOf(workload)),
      hasPlainPods: (workload) => this.#hasPlainPods(workload, rules),
    });
    if (outcome.allowed && outcome.validated) {
      await rules.admission?.commit({ ...request, object: outcome.validated });
      this.#store(outcome.validated, manifest);
    }
    if (objections.length > 0) outcome.findings = [...objections, ...outcome.findings];
    if (existing && outcome.object) {
      outcome.object = withoutMadeUpMetadata(outcome.object, this.#lastApplied.get(existing) ?? existing);
    }
    return outcome;
  }

  /** Judges the deletion of the object that a manifest names, or else of the manifest itself. It stays in the cluster. */
  async delete(given: KubeObject, rules: BuiltInRules): Promise<Outcome> {
    const { resource, manifest, existing } = await this.#locate(given);
    const request = this.#requestFor(resource, null, await this.#asStored(existing ?? manifest, resource, rules));
    const objections = rules.admission?.checkDeletion(request) ?? [];
    return objections.length > 0 ? refusal(request, objections) : this.review(request);
  }

  #hasPlainPods(workload: AdmissionRequest, { admission }: BuiltInRules): MaybePromise<boolean> {
    const { engine, explain, withResults } = this.options;
    if (!admission || explain || withResults) return false;
    const { plugins } = engine;
    const judgesPods = this.#judgesPods.get(plugins) ?? podMatchesOf(plugins).length > 0;
    this.#judgesPods.set(plugins, judgesPods);
    return !judgesPods && andThen(admission.mayObjectToPodsOf(workload), (may) => !may);
  }

  /** An object that was written by hand gets what the API server would have added when it was created. */
  #asStored(object: KubeObject, resource: ApiResource, rules: BuiltInRules): MaybePromise<KubeObject> {
    const defaulted = rules.applyDefaults(object);
    if (!rules.admission || isFromServer(object)) return defaulted;
    return rules.admission.asStored(requestFor({ uid: "", resource, object: defaulted, oldObject: null }));
  }

  #unservedProblems(kind: GroupVersionKind): Problem[] {
    if (this.#view.memory.resourceOf(kind)) return [];
    const misnamed = misnamedKindProblems(kind);
    if (misnamed.length > 0 || !this.#view.live) return misnamed;
    const message = `the cluster serves no kind "${kind.kind}" in "${apiVersionOf(kind)}", and no given CRD defines it`;
    return [{ severity: "error", path: "kind", message }];
  }

  #noteCaveats(request: AdmissionRequest): void {
    const { engine, notice } = this.options;
    const { kind, namespace = "" } = request;
    const caveats = [
      !this.#view.memory.resourceOf(kind) && this.#unservedProblems(kind).length === 0 && this.#assume(kind).notice,
      engine.ignores(request)
        ? `the namespace ${namespace} is ignored, so no policy judges its objects`
        : UNWATCHED_NAMESPACES.includes(namespace) &&
          engine.plugins.length > 0 &&
          `objects in ${namespace} are judged here, but a registered webhook skips that namespace`,
    ];
    for (const caveat of caveats) {
      if (!caveat || this.#noticed.has(caveat)) continue;
      this.#noticed.add(caveat);
      notice?.(caveat);
    }
  }

  async #locate(given: KubeObject): Promise<Located> {
    const kind = kindOf(given);
    if (this.#view.live) await this.#discover(kind);
    const resource = this.#resourceOf(kind);
    const manifest = placeIn(this.options.namespace ?? "default", given, resource);
    const { name, namespace } = manifest.metadata ?? {};
    return { resource, manifest, existing: name ? await this.#stored(resource, name, namespace) : undefined };
  }

  async #stored(resource: ApiResource, name: string, namespace: string | undefined): Promise<KubeObject | undefined> {
    try {
      return await this.#view.stored(resource, name, namespace);
    } catch (error) {
      // The manifest is refused for its version, unless a given CRD brings that.
      const known = this.#view.memory.resourceOf(resource);
      const isRefused = !known || builtInResources.some((builtIn) => kindKey(builtIn) === kindKey(known));
      if (isRefused && isKubeError(error, "KindNotServed")) return undefined;
      throw error;
    }
  }

  async #discover(kind: GroupVersionKind): Promise<void> {
    const { memory, live } = this.#view;
    if (!live || memory.resourceOf(kind) || this.#askedOfLive.has(kindKey(kind))) return;
    this.#askedOfLive.add(kindKey(kind));
    const resource = await live.resourceOf(kind);
    if (resource) memory.define([...live.equivalentsOf(resource), resource]);
  }

  #resourceOf(kind: GroupVersionKind): ApiResource {
    return this.#view.memory.resourceOf(kind) ?? this.#assume(kind).resource;
  }

  #assume(kind: GroupVersionKind): AssumedResource {
    const { plugins } = this.options.engine;
    const assumed = this.#assumed.get(kindKey(kind)) ?? assumeResource(kind, plugins, this.#view.memory);
    this.#assumed.set(kindKey(kind), assumed);
    return assumed;
  }

  #requestFor(resource: ApiResource, object: KubeObject | null, oldObject: KubeObject | null): AdmissionRequest {
    const uid = `00000000-0000-4000-8000-${String(++this.#requests).padStart(12, "0")}`;
    const request = requestFor({ uid, resource, object, oldObject, user: this.options.user });
    this.#noteCaveats(request);
    return request;
  }

  #store(admitted: KubeObject, manifest: KubeObject): void {
    const { memory } = this.#view;
    const { name = "", namespace } = admitted.metadata ?? {};
    memory.put(admitted);
    const stored = memory.stored(kindOf(admitted), name, namespace);
    if (stored) this.#lastApplied.set(stored, manifest);
  }
}

function refusal(request: AdmissionRequest, findings: PolicyFinding[]): Outcome {
  return { request, allowed: false, findings, patch: [], object: request.object ?? null };
}

/** Policies see a made-up `uid` and its like, but a result shows only those that the user gave. */
function withoutMadeUpMetadata(object: KubeObject, given: KubeObject): KubeObject {
  const isMadeUp = (key: string): boolean =>
    ["uid", "creationTimestamp", "resourceVersion", "generation"].includes(key) && !(key in (given.metadata ?? {}));
  return {
    ...object,
    metadata: Object.fromEntries(Object.entries(object.metadata ?? {}).filter(([key]) => !isMadeUp(key))),
  };
}
