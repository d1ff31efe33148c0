import type {
  Change,
  GroupVersionKind,
  KubeObject,
  Logger,
  MaybePromise,
  ObjectFilters,
  Operation,
} from "@pratique/core";
import { compileFilters } from "@pratique/matcher";
import type { Attempt } from "@pratique/watch-queue";

export type WatchPhase = Change["type"];

/** It gets its own copy of the object. A `Reconcile` may return `{ requeueAfterMs }` to be called again. */
export type WatchAction<T> = (object: T, phase: WatchPhase, logger: Logger, attempt: Attempt) => unknown;

/** The finalizer stays if it throws, or returns `false`. */
export type FinalizeAction<T> = (object: T, logger: Logger, attempt: Attempt) => MaybePromise<boolean | void>;

export interface BoundAction {
  name: string;
  alias?: string;
  kind: GroupVersionKind;
  plural?: string;
  filters: ObjectFilters;
}

export interface WatchBinding extends BoundAction {
  operations: readonly Operation[];
  /** A `Reconcile`, not a `Watch`. */
  isQueued: boolean;
  action: WatchAction<KubeObject>;
}

export interface FinalizeBinding extends BoundAction {
  action: FinalizeAction<KubeObject>;
}

const OPERATION_OF = { ADDED: "CREATE", MODIFIED: "UPDATE", DELETED: "DELETE" } as const;

/** Gives the phase in which a binding hears of a change, or undefined if it does not. */
export function compilePhase({ operations, filters }: WatchBinding): (change: Change) => WatchPhase | undefined {
  const passes = compileFilters(filters);
  const hasLabels = compileFilters({ labels: filters.labels });
  return ({ type, object, previous }) => {
    if (!passes(object)) return undefined;
    // An object that has just gained the labels is new to the binding, as it would be after a restart.
    if (previous && !hasLabels(previous) && operations.includes("CREATE")) return "ADDED";
    return operations.includes(OPERATION_OF[type]) ? type : undefined;
  };
}

/** Whether a change that it misses is lost to it. A `Reconcile` that hears `ADDED` gets the latest state anyway. */
export function needsReplay({ operations, isQueued }: WatchBinding): boolean {
  return (
    operations.includes("DELETE") || (operations.includes("UPDATE") && !(isQueued && operations.includes("CREATE")))
  );
}

export function isSameKind(left: GroupVersionKind, right: GroupVersionKind): boolean {
  return left.group === right.group && left.kind === right.kind;
}
