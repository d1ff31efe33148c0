import type { builtInRules, ServerDescription } from "@pratique/built-in";
import {
  builtInKinds,
  type ClusterView,
  InputError,
  isEnforcing,
  kindOf,
  type KubeObject,
  type Logger,
  MemoryCluster,
  type Plugin,
  type Problem,
  readAdmissionReview,
  recordOf,
  type SourceDocument,
  type UserInfo,
  within,
  type WorkloadMode,
} from "@pratique/core";
import { Engine, type Outcome, Rehearsal, RehearsalView } from "@pratique/engine";
import { applyOrder } from "./apply-order.js";
import { ClusterSnapshot } from "./cluster-snapshot.js";
import { documentFormats } from "./formats.js";
import { KeptObjects } from "./kept-objects.js";
import { reportMissingNeeds } from "./missing-needs.js";
import { loadCluster, loadPoliciesFor, loadSources, type PolicyOptions, type Sources } from "./sources.js";

export interface CheckerOptions extends PolicyOptions {
  /** For manifests that name none. By default `default`. */
  namespace?: string;
  /** Who applies the manifests. By default an administrator. */
  user?: UserInfo;
  /** Whether outcomes tell what each policy did. */
  explain?: boolean;
  /** Whether outcomes have a result for each policy that ran. */
  withResults?: boolean;
  /** In place of `loadPoliciesFor`, for a caller that keeps policies from one checker to the next. */
  loadPolicies?: typeof loadPoliciesFor;
  /** Whether the API server's admission plugins and its validation of built-in kinds run. By default both do. */
  builtIn?: boolean | { plugins: boolean; validation: boolean };
  workloads?: WorkloadMode;
  /** A real cluster, which is only read. The objects of `cluster` and `documents` are laid over its own. */
  live?: ClusterView;
  /** The API server of `live`, if it is of `kubernetesVersion`. The built-in kinds and their fields are then its own. */
  server?: ServerDescription;
  /** Hears of each object that is read from `live`, for a caller that must keep Secrets' values out of a report. */
  onRead?: (object: KubeObject) => void;
  log?: Logger;
}

export interface Checker {
  /** Judges a manifest as `kubectl apply` would have it judged, or an AdmissionReview as it is given. */
  check(document: SourceDocument): Promise<Outcome>;
  /**
   * Judges documents as one set: lookups see them all, and a CRD or Namespace goes before what needs it. `each` is called for one
   * document at a time, and must call `check`. What it returns comes back in the order of the documents.
   */
  checkAll<T>(
    documents: readonly SourceDocument[],
    each: (document: SourceDocument, check: () => Promise<Outcome>) => Promise<T>,
  ): Promise<T[]>;
  /** Judges the deletion of the object that a manifest names. */
  checkDeletion(document: SourceDocument): Promise<Outcome>;
  /** The Secrets that policies can read now, for a caller that must keep their values out of a report. */
  secrets(): readonly KubeObject[];
  stop(): Promise<void>;
}

type BuiltInRules = ReturnType<typeof builtInRules>;

const isManifest = ({ object }: SourceDocument): boolean => object.kind !== "AdmissionReview";

/** Loads the policies for use with no cluster. With no policies, only the API server's own checks run. */
export async function createChecker(options: CheckerOptions): Promise<Checker> {
  if (options.policies.length > 0 || options.presets?.length || options.clusterPolicies) {
    const { live, onRead, loadPolicies = loadPoliciesFor } = options;
    // What a module reads as it loads comes from the real cluster too.
    const over = (given: ClusterView): ClusterView =>
      live && given instanceof MemoryCluster ? new RehearsalView(given, new ClusterSnapshot(live, onRead)) : given;
    const load: typeof loadPoliciesFor = (host, given) => loadPolicies({ ...host, cluster: over(host.cluster) }, given);
    return checkerOf(await loadSources(options, options.namespace, { log: options.log }, load), options);
  }
  if (options.builtIn === false) {
    throw new InputError("there is nothing to check: no policies are given, and the built-in checks are off");
  }
  return checkerOf({ plugins: [], cluster: await loadCluster(options, options.namespace) }, options);
}

export async function checkerOf(
  { plugins, cluster: memory }: Sources,
  options: Omit<CheckerOptions, "policies">,
): Promise<Checker> {
  const { namespace, user, log, ignoredNamespaces, statusAnnotations, mode, workloads, notice, explain } = options;
  const cluster = new RehearsalView(memory, options.live && new ClusterSnapshot(options.live, options.onRead));
  const onApiCall = reportMissingNeeds(plugins, options);
  const engine = new Engine({ onApiCall, cluster, log, ignoredNamespaces, statusAnnotations, mode });
  await engine.load(plugins);
  const rehearsal = new Rehearsal({
    engine,
    cluster,
    namespace,
    user,
    notice,
    explain,
    withResults: options.withResults,
    workloads,
  });

  let loading: Promise<BuiltInRules> | undefined;
  const rules = (): Promise<BuiltInRules> => (loading ??= loadBuiltInRules(cluster, plugins, options));

  async function rulesFor(manifests: readonly KubeObject[]): Promise<BuiltInRules> {
    const loaded = await rules();
    // A workload's Pods are judged too.
    if (options.server) for (const kind of [builtInKinds.Pod, ...manifests.map(kindOf)]) await loaded.learn(kind);
    return loaded;
  }

  const kept = new KeptObjects(isEnforcing(options) ? plugins : [], cluster);
  async function check(document: SourceDocument): Promise<Outcome> {
    const { source, object, duplicateFields } = document;
    if (isManifest(document)) {
      const builtIn = await rulesFor([object]);
      await kept.fill(object.metadata?.namespace ?? namespace ?? "default", builtIn);
      return withEffects(await rehearsal.apply(object, builtIn, duplicateFields), object);
    }
    const request = within(source, () => readAdmissionReview(object));
    return withEffects(await rehearsal.review(request, async () => (await rules()).forReviews));
  }

  const previews = plugins.some((plugin) => "preview" in plugin);
  async function withEffects(outcome: Outcome, manifest?: KubeObject): Promise<Outcome> {
    if (!previews || !outcome.allowed) return outcome;
    const admitted = outcome.validated ?? outcome.object;
    const object = admitted && manifest ? withStatedHistory(admitted, manifest) : admitted;
    const effects = await engine.preview({ ...outcome.request, object });
    const failures = effects
      .filter((effect) => effect.action === "error")
      .map(({ policy, id, message }) => ({ policy, id, action: "warn" as const, message }));
    return effects.length > 0 ? { ...outcome, effects, findings: [...outcome.findings, ...failures] } : outcome;
  }

  return {
    check,
    async checkAll<T>(
      documents: readonly SourceDocument[],
      each: (one: SourceDocument, check: () => Promise<Outcome>) => Promise<T>,
    ) {
      const manifests = documents.filter(isManifest).map(({ object }) => object);
      if (manifests.length > 0) await rehearsal.expect(manifests, await rulesFor(manifests));
      const results = new Array<T>(documents.length);
      for (const i of applyOrder(
        documents.map(({ object }) => object),
        namespace,
      )) {
        const document = documents[i];
        if (document) results[i] = await each(document, () => check(document));
      }
      return results;
    },
    checkDeletion: async ({ object }) => withEffects(await rehearsal.delete(object, await rules())),
    secrets: () => memory.list(builtInKinds.Secret),
    stop: () => engine.stop(),
  };
}

/** Admission resets an object's status and age. A DeletingPolicy goes by them, so it must see those of an export. */
function withStatedHistory(admitted: KubeObject, { metadata, status }: KubeObject): KubeObject {
  const creationTimestamp = metadata?.creationTimestamp;
  return {
    ...admitted,
    ...(creationTimestamp && { metadata: { ...admitted.metadata, creationTimestamp } }),
    ...(Object.keys(recordOf(status)).length > 0 && { status }),
  };
}

/** On demand, since most reviews need none of it. */
async function loadBuiltInRules(
  cluster: RehearsalView,
  policies: readonly Plugin[],
  options: Omit<CheckerOptions, "policies">,
): Promise<BuiltInRules> {
  const { builtIn = true, kubernetesVersion, server, notice } = options;
  const formats = documentFormats(options);
  async function lint(object: KubeObject): Promise<Problem[]> {
    const format = formats.find((one) => one.accepts(object));
    const problems = (await format?.lint({ source: "", object: object as SourceDocument["object"] })) ?? [];
    return problems.filter(({ severity }) => severity === "error");
  }
  return (await import("@pratique/built-in")).builtInRules({
    ...(typeof builtIn === "object" ? builtIn : { plugins: builtIn, validation: builtIn }),
    cluster,
    policies,
    isComplete: cluster.live !== undefined,
    kubernetesVersion,
    server,
    notice,
    lint,
  });
}
