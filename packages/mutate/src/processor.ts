import {
  type AdmissionRequest,
  andThen,
  type Call,
  inRunningOrder,
  Inquiry,
  type MaybePromise,
  type Mutator,
  PolicyTimes,
  type Surroundings,
} from "@pratique/core";
import { PolicyIndex } from "@pratique/matcher";
import { type Mutation, MutationRun } from "./mutation.js";

export interface MutateOptions extends Surroundings {
  /** Whether mutators that ask for a status annotation get it. By default they do. */
  statusAnnotations?: boolean;
}

export type Mutate = (request: AdmissionRequest, call: Call) => MaybePromise<Mutation>;

/** Runs the matching mutators in order on one copy of the object. The first denial ends the run. */
export function createMutate(mutators: readonly Mutator[], options: MutateOptions): Mutate {
  const index = new PolicyIndex(inRunningOrder(mutators));
  const settings = {
    statusAnnotations: options.statusAnnotations ?? true,
    preselects: mutators.some(({ selectOnce }) => selectOnce),
    times: new PolicyTimes("mutate", options.metrics),
  };
  return (request, call) => {
    const inquiry = new Inquiry(request, call, options);
    return andThen(
      index.select(request, options.cluster, (wait) => inquiry.limit(wait, inquiry.remainingMs / 2)),
      (selection) => (selection.isPossible ? new MutationRun(selection, inquiry, settings).run() : { findings: [] }),
    );
  };
}
