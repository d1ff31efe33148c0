import { type AdmissionRequest, type ApiResource, type KubeObject, requestFor, type UserInfo } from "@pratique/core";
import type { Engine } from "./engine.js";
import { admit, type Outcome, PHASE_TIMEOUT_MS } from "./pipeline.js";
import type { SurveyView } from "./survey-view.js";

const UPDATE_OPTIONS = { apiVersion: "meta.k8s.io/v1", kind: "UpdateOptions" };

export interface ScanObjectOptions {
  engine: Engine;
  /** The engine's cluster. */
  view: SurveyView;
  /** Who the objects are taken to be created by. By default an administrator. */
  user?: UserInfo;
  /** Whether the outcome has `update`, for an object that a mutator would change. */
  withUpdate?: boolean;
}

/**
 * Judges a stored object as if it were created now, in a dry run. The outcome has `results`, and is undefined in an
 * ignored namespace. The view hides the object meanwhile, so calls that share a view must not overlap.
 */
export async function scanObject(
  stored: KubeObject,
  resource: ApiResource,
  { engine, view, user, withUpdate }: ScanObjectOptions,
): Promise<Outcome | undefined> {
  const { managedFields, ...metadata } = stored.metadata ?? {};
  const object = { ...stored, metadata };
  const request = requestFor({ uid: crypto.randomUUID(), resource, object, oldObject: null, user, dryRun: true });
  if (engine.ignores(request)) return undefined;
  view.absent = stored;
  const workloads = engine.workloads === "off" ? "off" : "warn";
  const outcome = await admit(request, { engine, cluster: view, withResults: true, workloads });
  if (withUpdate && outcome.patch.length > 0) outcome.update = await scanUpdate(outcome.request, { engine, view });
  return outcome;
}

/** A mutator that repairs a new object may leave a stored one as it is: it runs on CREATE only, or the field is immutable. */
async function scanUpdate(request: AdmissionRequest, { engine, view }: ScanObjectOptions): Promise<Outcome> {
  const asUpdate: AdmissionRequest = {
    ...request,
    operation: "UPDATE",
    oldObject: request.object,
    options: UPDATE_OPTIONS,
  };
  const options = { engine, cluster: view, withResults: true, workloads: "off" } as const;
  const update = await admit(asUpdate, options);
  if (update.allowed) return update;
  // A rule on what may change is not violated by the object itself.
  const { findings } = await engine.validate(request, { timeoutMs: PHASE_TIMEOUT_MS, withoutPods: true });
  const violated = new Set(findings.map(({ id }) => id));
  return { ...update, results: update.results?.filter(({ id }) => violated.has(id)) };
}
