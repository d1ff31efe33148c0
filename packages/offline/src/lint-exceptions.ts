import {
  createHost,
  kindOf,
  type MemoryCluster,
  NAMESPACE_KIND,
  placeIn,
  type Plugin,
  type Problem,
  type SourceDocument,
} from "@pratique/core";
import { Engine, scanObject, SurveyView } from "@pratique/engine";
import { documentFormats, isException } from "./formats.js";
import { loadCluster, loadPoliciesFor, type PolicyOptions } from "./sources.js";

/**
 * What `lintDocument` cannot tell of an exception alone, by its source: whether it names a policy among these valid
 * documents or those of the options, and, given a `cluster`, whether any of its objects needs it.
 */
export async function lintExceptions(
  documents: readonly SourceDocument[],
  options: PolicyOptions,
): Promise<Map<string, Problem[]>> {
  const found = new Map<string, Problem[]>();
  const hasOwn = options.policies.length > 0 || Boolean(options.presets?.length);
  if (!documents.some(({ object }) => isException(object))) return found;
  if (!hasOwn && documents.every(({ object }) => isException(object))) return found;

  let stored: readonly SourceDocument[] = [];
  const plugins = await compileAlone(documents, options);
  const cluster = await loadCluster(options, undefined, async (cluster, existing) => {
    stored = existing;
    if (!hasOwn) return [];
    const loaded = await loadPoliciesFor(createHost({ cluster }), { ...options, notice: undefined });
    for (const plugin of loaded.plugins) if (!plugin.exceptions?.list().length) plugins.set(plugin.name, plugin);
    return loaded.documents;
  });

  const [missing] = assumeNamespaces(cluster, stored);
  const review = new (await import("@pratique/exceptions")).ExceptionReview([...plugins.values()]);
  const view = new SurveyView(cluster);
  const engine = new Engine({ cluster: view, readOnly: true });
  await engine.load(review.plugins);
  const scan = { engine, view, withUpdate: true };
  for (const { object } of stored) {
    const resource = cluster.resourceOf(kindOf(object));
    const outcome = resource && (await scanObject(placeIn("default", object, resource), resource, scan));
    if (outcome) review.observe(outcome);
  }
  const problems = review.problems(engine.policies(), { now: Date.now(), sawEverything: stored.length > 0 });
  await engine.stop();

  const advice = hasOwn ? "" : "; if a module or a preset has it, give that with --policies or --preset";
  const caveat = missing ? `; but --cluster lacks the Namespace ${missing}, so its labels are unknown` : "";
  for (const { source = "", severity, path, message } of problems) {
    // `lintDocument` has said so.
    if (path === "spec.expiresAt") continue;
    const problem = { severity, path, message: message + (path.startsWith("spec.policies") ? advice : caveat) };
    found.set(source, [...(found.get(source) ?? []), problem]);
  }
  return found;
}

/** As in `check`, a Namespace that was not given exists, with only its name label. A survey sees only what is stored. */
function assumeNamespaces(cluster: MemoryCluster, stored: readonly SourceDocument[]): string[] {
  const assumed: string[] = [];
  for (const { object } of stored) {
    const resource = cluster.resourceOf(kindOf(object));
    const name = resource && placeIn("default", object, resource).metadata?.namespace;
    if (!name || cluster.stored(NAMESPACE_KIND, name)) continue;
    cluster.put({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
    assumed.push(name);
  }
  return assumed;
}

/** Inputs are judged alone, so two may have one name. The last stands for both. */
async function compileAlone(given: readonly SourceDocument[], options: PolicyOptions): Promise<Map<string, Plugin>> {
  const allDocuments = [
    ...new Map(given.map((one) => [`${one.object.kind}/${one.object.metadata?.name}`, one])).values(),
  ];
  const plugins = new Map<string, Plugin>();
  for (const format of documentFormats(options)) {
    const own = allDocuments.filter(({ object }) => format.accepts(object));
    for (const plugin of await format.compile(own, { allDocuments, notice: () => undefined })) {
      plugins.set(plugin.name, plugin);
    }
  }
  return plugins;
}
