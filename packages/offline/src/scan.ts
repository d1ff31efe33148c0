import { type ClusterView, createHost, type KubeObject, type Logger } from "@pratique/core";
import { Engine, type ScanOptions, type ScanTotals, survey, SurveyView } from "@pratique/engine";
import { useVariables, type Variables } from "@pratique/loader";
import { loadPoliciesFor, type PolicyOptions } from "./sources.js";

export interface ScanPoliciesOptions
  extends
    Omit<PolicyOptions, "cluster" | "documents" | "statusAnnotations" | "background">,
    Pick<ScanOptions, "report" | "progress" | "onObject" | "onResult" | "user"> {
  /** Files and folders of other policies. Only the verdicts that differ from theirs are reported. */
  baseline?: readonly string[];
  /** The presets that belong to the baseline. It does not share `presets`. */
  baselinePresets?: readonly string[];
  /** The installation whose Store the policies read. By default `pratique`, in `pratique-system`. */
  id?: string;
  namespace?: string;
  log?: Logger;
  /** Hears of each object that the policies read, for a caller that must keep Secrets' values out of a report. */
  onRead?: (object: KubeObject) => void;
}

/** Loads policy files, and judges what is in a cluster. The policies get a view of it and no client, so they cannot write. */
export async function scanWithPolicies(
  client: ScanOptions["client"],
  cluster: ClusterView,
  options: ScanPoliciesOptions,
): Promise<ScanTotals> {
  const { id, namespace, ignoredNamespaces, log } = options;
  const view = new SurveyView(cluster, options.onRead);
  const host = createHost({ id, namespace, ignoredNamespaces, log, readOnly: true, cluster: view });

  const engines = new Map<Engine, Variables>();
  async function start(policies: readonly string[], presets?: readonly string[]): Promise<Engine> {
    const engine = new Engine({ ...host, statusAnnotations: false });
    const { plugins, env = {} } = await loadPoliciesFor(host, { ...options, policies, presets, background: true });
    engines.set(engine, env);
    await engine.load(plugins);
    return engine;
  }
  // The two sets share process.env, and their Pepr modules may want different things in it.
  let release: (() => void) | undefined;
  function onTurn(engine: Engine): void {
    release?.();
    release = useVariables(engines.get(engine) ?? {});
  }
  try {
    const baseline = options.baseline && (await start(options.baseline, options.baselinePresets));
    const engine = await start(options.policies, options.presets);
    return await survey({ ...options, client, view, baseline, onTurn: baseline && onTurn, engine });
  } finally {
    release?.();
    for (const engine of engines.keys()) await engine.stop();
  }
}
