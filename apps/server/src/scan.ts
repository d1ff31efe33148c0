import { createHost, type KubeObject, type Logger, type UserInfo } from "@pratique/core";
import { Engine, survey, type SurveyOptions, type SurveyTotals, SurveyView } from "@pratique/engine";
import { useVariables, type Variables } from "@pratique/loader";
import { loadPoliciesFor, type PolicyOptions } from "@pratique/offline";
import type { ClusterAccess } from "./live.js";

export interface ScanOptions
  extends
    Omit<PolicyOptions, "cluster" | "documents" | "statusAnnotations" | "background">,
    Pick<SurveyOptions, "report" | "progress" | "onObject"> {
  access: ClusterAccess;
  /** Files and folders of other policies. Only the verdicts that differ from theirs are reported. */
  baseline?: readonly string[];
  /** Who the objects are taken to be created by. By default an administrator. */
  user?: UserInfo;
  /** The installation whose Store the policies read. By default `pratique`, in `pratique-system`. */
  id?: string;
  namespace?: string;
  log?: Logger;
  /** Hears of each object that the policies read, for a caller that must keep Secrets' values out of a report. */
  onRead?: (object: KubeObject) => void;
}

/** Judges what is in a cluster. The policies get a view of it and no client, so they cannot write. */
export async function scanCluster(options: ScanOptions): Promise<SurveyTotals> {
  const { id, namespace, ignoredNamespaces, log } = options;
  const base = createHost({ id, namespace, ignoredNamespaces, log, readOnly: true });
  const live = await (await import("./live.js")).connect(options.access, base);
  const { client } = live.connection;
  const view = new SurveyView(live.cluster, options.onRead);
  const host = { ...base, cluster: view };

  const engines = new Map<Engine, Variables>();
  async function start(policies: readonly string[]): Promise<Engine> {
    const engine = new Engine({ ...host, statusAnnotations: false });
    const { plugins, env = {} } = await loadPoliciesFor(host, { ...options, policies, background: true });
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
    await live.cluster.discover(await client.groups());
    const baseline = options.baseline && (await start(options.baseline));
    return await survey({
      ...options,
      client,
      view,
      baseline,
      onTurn: baseline && onTurn,
      engine: await start(options.policies),
    });
  } finally {
    release?.();
    for (const engine of engines.keys()) await engine.stop();
    live.close();
  }
}
