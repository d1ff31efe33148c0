import { isKubeError, recordOf } from "@pratique/core";
import type { Outcome } from "@pratique/watch-queue";
import { titleOf } from "../content.js";
import type { Setting } from "../policy.js";
import { servedResources } from "../resources.js";
import { Runtime } from "../runtime.js";
import { storedRequest } from "../selection.js";
import { forEachStored } from "../stored-objects.js";
import { type DeletingPolicy, planDeletion } from "./read.js";

/** Runs one DeletingPolicy on the leader. Runs that were missed count as one. */
export function runDeleting(policy: DeletingPolicy, setting: Setting): Promise<void> {
  return Runtime.run(policy, setting, (runtime) => {
    const { host, progress, client, writer, surroundings } = runtime;
    const { activity, document } = setting;
    // A file's times say nothing about this cluster. A status may be Kyverno's, from before a move.
    const stored = activity.isCurrent && [
      document.metadata?.creationTimestamp,
      recordOf(document.status).lastExecutionTime,
    ];
    const known = (stored ?? []).map((time) => Date.parse(String(time))).filter((time) => time > 0);
    const since = known.length > 0 ? Math.max(...known) : progress.state.changedAt;
    activity.lastRunAt = progress.state.ranAt;

    const run = async (): Promise<Outcome> => {
      const dueAt = policy.schedule(Math.max(progress.state.ranAt ?? since, activity.isCurrent ? since : 0));
      const startedAt = host.clock.now();
      if (dueAt === undefined) return undefined;
      if (startedAt < dueAt) return { requeueAfterMs: dueAt - startedAt };
      const resources = await servedResources(client, policy.constraints, policy.namespace);
      await forEachStored(runtime, resources, policy.constraints, async (resource, object) => {
        if (object.metadata?.deletionTimestamp) return;
        const { changes } = await planDeletion(policy, storedRequest(resource, object, "CREATE"), surroundings);
        if (changes.length === 0) return;
        runtime.assertCurrent();
        try {
          if (await writer.delete(object, policy.propagationPolicy))
            host.log.info({ policy: policy.id, object: titleOf(object) }, "deleted an object");
        } catch (error) {
          // It has changed since it was judged, and the next run judges it again.
          if (!isKubeError(error, "Conflict")) throw error;
        }
      });
      activity.lastRunAt = progress.state.ranAt = host.clock.now();
      activity.onChange?.();
      await progress.save();
      return { requeueAfterMs: 0 };
    };
    runtime.add({ key: "run", subject: "its run", run });
  });
}
