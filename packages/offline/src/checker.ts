import {
  type KubeObject,
  type Logger,
  readAdmissionReview,
  type SourceDocument,
  type UserInfo,
  within,
} from "@pratique/core";
import { type BuiltInRules, Engine, type Outcome, Rehearsal } from "@pratique/engine";
import { loadSources, type PolicyOptions, type Sources } from "./sources.js";

export interface CheckerOptions extends PolicyOptions {
  /** For manifests that name none. By default `default`. */
  namespace?: string;
  /** Who applies the manifests. By default an administrator. */
  user?: UserInfo;
  /** Whether outcomes tell what each policy did. */
  explain?: boolean;
  log?: Logger;
}

export interface Checker {
  /** Judges a manifest as `kubectl apply` would have it judged, or an AdmissionReview as it is given. */
  check(document: SourceDocument): Promise<Outcome>;
  /** Judges the deletion of the object that a manifest names. */
  checkDeletion(document: SourceDocument): Promise<Outcome>;
  /** The Secrets that policies can read now, for a caller that must keep their values out of a report. */
  secrets(): readonly KubeObject[];
  stop(): Promise<void>;
}

/** Loads the policies for use with no cluster. */
export async function createChecker(options: CheckerOptions): Promise<Checker> {
  return checkerOf(await loadSources(options, options.namespace, { log: options.log }), options);
}

export async function checkerOf(
  { plugins, cluster }: Sources,
  options: Omit<CheckerOptions, "policies">,
): Promise<Checker> {
  const { namespace, user, log, ignoredNamespaces, statusAnnotations } = options;
  const engine = new Engine({ cluster, log, ignoredNamespaces, statusAnnotations, mode: options.mode });
  await engine.load(plugins);
  const rehearsal = new Rehearsal({
    engine,
    cluster,
    namespace,
    user,
    notice: options.notice,
    explain: options.explain,
  });

  let rules: BuiltInRules | undefined;
  return {
    async check({ source, object }) {
      if (object.kind === "AdmissionReview") return rehearsal.review(within(source, () => readAdmissionReview(object)));
      return rehearsal.apply(object, (rules ??= await builtInRules()));
    },
    checkDeletion: async ({ object }) => rehearsal.delete(object, (rules ??= await builtInRules())),
    secrets: () => cluster.list({ group: "", version: "v1", kind: "Secret" }),
    stop: () => engine.stop(),
  };
}

/** Loaded on demand, since reviews need none of it. */
async function builtInRules(): Promise<BuiltInRules> {
  const { applyDefaults, findBuiltInFieldProblems } = await import("@pratique/schema");
  return {
    applyDefaults,
    findProblems: (object) =>
      findBuiltInFieldProblems(object).map(({ reason, path, message }) => ({
        severity: reason === "unknown" ? "warning" : "error",
        path,
        message,
      })),
  };
}
