import { setImmediate as nextTurn } from "node:timers/promises";
import { type ApiResource, isKubeError, type KubeObject, type MatchResources, messageOf } from "@pratique/core";
import { titleOf } from "./content.js";
import type { Runtime } from "./runtime.js";

const SUBJECT = "its last run";

/**
 * Visits the stored objects a page at a time. A failure with one object or kind is noted, and the others get their turn.
 * It throws only if the API server is out of reach, or the work is to stop.
 */
export async function forEachStored(
  { client, host, policy, setting }: Runtime,
  resources: readonly ApiResource[],
  { objectSelector }: MatchResources,
  visit: (resource: ApiResource, object: KubeObject) => Promise<void>,
): Promise<void> {
  const { signal } = host;
  const labelSelector =
    Object.entries(objectSelector?.matchLabels ?? {})
      .map((pair) => pair.join("="))
      .join() || undefined;
  let [failures, first] = [0, ""];
  const fail = (what: string, error: unknown): void => {
    if (signal.aborted || isKubeError(error, "Unreachable", "DeadlineExceeded")) throw error;
    if (failures++ === 0) first = `${what}: ${messageOf(error)}`;
  };
  for (const resource of resources) {
    try {
      for await (const { items } of client.pages(resource, {
        namespace: policy.namespace,
        labelSelector,
        signal,
        outlastsSnapshot: true,
      })) {
        for (const object of items) {
          // Other policies share the thread.
          await nextTurn();
          signal.throwIfAborted();
          await visit(resource, object).catch((error: unknown) => fail(titleOf(object), error));
        }
      }
    } catch (error) {
      fail(resource.resource, error);
    }
  }
  if (failures > 0)
    host.log.error(
      { policy: policy.id, failures, first },
      "a policy failed on stored objects, and left them as they are",
    );
  setting.activity.note(
    SUBJECT,
    failures === 0 ? undefined : failures === 1 ? first : `${first} (and ${failures - 1} more)`,
  );
}

export const hasFailed = ({ setting }: Runtime): boolean => setting.activity.failures.has(SUBJECT);
