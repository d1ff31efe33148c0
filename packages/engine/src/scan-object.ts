import { type ApiResource, type KubeObject, requestFor, type UserInfo } from "@pratique/core";
import type { Engine } from "./engine.js";
import { admit, type Outcome } from "./pipeline.js";
import type { SurveyView } from "./survey-view.js";

export interface ScanObjectOptions {
  engine: Engine;
  /** The engine's cluster. */
  view: SurveyView;
  /** Who the objects are taken to be created by. By default an administrator. */
  user?: UserInfo;
}

/**
 * Judges a stored object as if it were created now, in a dry run. The outcome has `results`, and is undefined in an
 * ignored namespace. The view hides the object meanwhile, so calls that share a view must not overlap.
 */
export async function scanObject(
  stored: KubeObject,
  resource: ApiResource,
  { engine, view, user }: ScanObjectOptions,
): Promise<Outcome | undefined> {
  const { managedFields, ...metadata } = stored.metadata ?? {};
  const object = { ...stored, metadata };
  const request = requestFor({ uid: crypto.randomUUID(), resource, object, oldObject: null, user, dryRun: true });
  if (engine.ignores(request)) return undefined;
  view.absent = stored;
  const workloads = engine.workloads === "off" ? "off" : "warn";
  return admit(request, { engine, cluster: view, withResults: true, workloads });
}
