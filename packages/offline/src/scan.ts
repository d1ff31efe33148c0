import { type ClusterView, createHost, type KubeObject, type Logger, type Plugin } from "@pratique/core";
import { Engine, type ScanOptions, survey, SurveyView } from "@pratique/engine";
import { useVariables, type Variables } from "@pratique/loader";
import type { ScanWithExceptions } from "./scan-exceptions.js";
import { reportMissingNeeds } from "./missing-needs.js";
import { loadPoliciesFor, type PolicyOptions } from "./sources.js";
import { podDefaults } from "./workloads.js";

export interface ScanPoliciesOptions
  extends
    Omit<PolicyOptions, "cluster" | "documents" | "statusAnnotations" | "background">,
    Pick<ScanOptions, "report" | "progress" | "onObject" | "onResult" | "user"> {
  /** Files and folders of other policies. Only the verdicts that differ from theirs are reported. */
  baseline?: readonly string[];
  /** The presets that belong to the baseline. It does not share `presets`. */
  baselinePresets?: readonly string[];
  /** Also make the narrowest exceptions that cover the denials. */
  writesExceptions?: boolean;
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
): Promise<ScanWithExceptions> {
  const { id, namespace, ignoredNamespaces, log } = options;
  const view = new SurveyView(cluster, options.onRead);
  const host = createHost({ id, namespace, ignoredNamespaces, log, readOnly: true, cluster: view });

  const engines = new Map<Engine, Variables>();
  async function read(policies: readonly string[], presets?: readonly string[]): Promise<[Engine, Plugin[]]> {
    const { plugins, env = {} } = await loadPoliciesFor(host, { ...options, policies, presets, background: true });
    const onApiCall = reportMissingNeeds(plugins, options);
    const engine = new Engine({
      ...host,
      onApiCall,
      statusAnnotations: false,
      workloads: options.workloads,
      podDefaults,
    });
    engines.set(engine, env);
    return [engine, plugins];
  }
  // The two sets share process.env, and their Pepr modules may want different things in it.
  let release: (() => void) | undefined;
  function onTurn(engine: Engine): void {
    release?.();
    release = useVariables(engines.get(engine) ?? {});
  }
  try {
    const [baseline, earlier = []] = options.baseline ? await read(options.baseline, options.baselinePresets) : [];
    await baseline?.load(earlier);
    const [engine, plugins] = await read(options.policies, options.presets);
    const scan = { ...options, client, view, baseline, onTurn: baseline && onTurn, engine };
    if (options.writesExceptions === true || plugins.some(({ exceptions }) => exceptions)) {
      return await (await import("./scan-exceptions.js")).surveyWithExceptions(plugins, scan);
    }
    await engine.load(plugins);
    return await survey(scan);
  } finally {
    release?.();
    for (const engine of engines.keys()) await engine.stop();
  }
}
