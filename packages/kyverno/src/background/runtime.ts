import { setImmediate as nextTurn } from "node:timers/promises";
import {
  type Connection,
  type Host,
  type Informers,
  type KubeClient,
  type KubeObject,
  kindOf,
  messageOf,
  named,
} from "@pratique/core";
import { type Outcome, WorkQueue } from "@pratique/watch-queue";
import { definitionNameOf } from "../cluster/definitions.js";
import type { Policy } from "../policy.js";
import { digestOf } from "./digest.js";
import { directView } from "./direct-view.js";
import { DEFINITION_KIND } from "./needs.js";
import type { Setting, Surroundings } from "./policy.js";
import { Progress, progressAddress, progressIn, type SavedProgress } from "./progress.js";
import { Writer } from "./writer.js";

/** For how long before a policy is first run an object can have been created, and still set it off. */
export const LEAD_MS = 60_000;

interface Task {
  /** Tasks with one key run in turn. */
  key: string;
  /** Names it in the log and the status. Of two that wait with the same, the later one runs. */
  subject: string;
  run(): Promise<Outcome | void>;
}

/** What one policy's controller works with. Each has a queue of its own, so a slow or failing one holds up no other. */
export class Runtime {
  readonly host: Host;
  readonly client: KubeClient;
  readonly informers: Informers;
  readonly writer: Writer;
  readonly surroundings: Surroundings;
  readonly #queue: WorkQueue<Task>;

  private constructor(
    readonly policy: Policy,
    readonly setting: Setting,
    connection: Connection,
    readonly progress: Progress,
    /** Whether the spec is not the one that the last leader ran. */
    readonly isEdited: boolean,
  ) {
    const { host, definitions, activity } = setting;
    ({ client: this.client, informers: this.informers } = connection);
    this.host = host;
    this.writer = Writer.of(this.client, host.clock);
    this.surroundings = { ...host, definitions, cluster: directView(host.cluster, this.client) };
    const run = named(policy.id, (task: Task) => task.run());
    let turn = Promise.resolve();
    this.#queue = new WorkQueue<Task>({
      ...host,
      name: policy.id,
      key: ({ key }) => key,
      subject: ({ subject }) => subject,
      concurrency: 4,
      backoff: { firstMs: 500, maxMs: 300_000 },
      // What waits is found again from the progress, and by then the policy may say something else.
      drainMs: 0,
      async handle(task) {
        // One at a time gets the thread, so that other policies' work comes in between.
        await (turn = turn.then(() => nextTurn()));
        try {
          const outcome = await run(task);
          activity.note(task.subject);
          return outcome;
        } catch (error) {
          activity.note(task.subject, messageOf(error));
          throw error;
        }
      },
    });
  }

  /** Has `start` queue a policy's first tasks, and resolves once the host's signal has aborted and the work has stopped. */
  static async run(policy: Policy, setting: Setting, start: (runtime: Runtime) => void | Promise<void>): Promise<void> {
    const { host, activity } = setting;
    const { connection } = host;
    if (!connection) return;
    const saved = progressIn(await connection.client.get(progressAddress(host, policy.id), { signal: host.signal }));
    const state = await resume(policy, setting, connection.client, saved);
    const progress = new Progress(state, connection.client, host);
    const runtime = new Runtime(policy, setting, connection, progress, state.digest !== saved?.digest);
    activity.failures.clear();
    await start(runtime);
    progress.saveSoon();
    await runtime.#queue.stopped;
    await progress.close();
  }

  add(task: Task): void {
    this.#queue.add(task);
  }

  /** Call it before each deletion. A policy that has been withdrawn or changed meanwhile must delete no more. */
  assertCurrent(): void {
    this.host.signal.throwIfAborted();
    if (this.setting.activity.isCurrent?.() === false)
      throw new Error("it is not known whether the policy has changed, so nothing is deleted");
  }
}

/** A stored policy holds from when it was created, though the leader starts on it a little later. */
export function heldSince({ metadata }: KubeObject, now: number): number {
  return Math.max(Date.parse(metadata?.creationTimestamp ?? "") || 0, now - LEAD_MS);
}

async function resume(
  policy: Policy,
  { host, document, activity }: Setting,
  client: KubeClient,
  saved?: SavedProgress,
): Promise<SavedProgress> {
  let stored: SavedProgress["stored"];
  if (activity.isCurrent) {
    const definition = await client.get(
      { kind: DEFINITION_KIND, name: definitionNameOf(kindOf(document).kind) },
      { signal: host.signal },
    );
    stored = { uid: document.metadata?.uid, definitionUid: definition?.metadata?.uid };
  }
  const digest = digestOf(document.spec);
  const isRecreated = stored && saved?.stored && saved.stored.uid !== stored.uid;
  const earlier = isRecreated ? { outputKinds: saved.outputKinds, signingKey: saved.signingKey } : saved;
  const isSame = !isRecreated && saved?.digest === digest;
  const isAsCreated = stored !== undefined && document.metadata?.generation === 1;
  const changedAt = isSame ? saved.changedAt : isAsCreated ? heldSince(document, host.clock.now()) : host.clock.now();
  return { checkpoints: {}, outputKinds: [], ...earlier, policy: policy.id, stored, digest, changedAt };
}
