import { isPromise, type MaybePromise } from "./maybe-promise.js";

const PREFIX = "policy ";

/** Makes the calls of policies and controllers on behalf of a thread. It may throw instead, which fails that one. */
export type CallSupervisor = <T>(id: string, name: string, call: () => T) => T;

/** Of the thread, whatever Engines it has, since any of their policies can block it. */
let supervisor: CallSupervisor | undefined;

export function superviseCalls(given: CallSupervisor | undefined): void {
  supervisor = given;
}

/**
 * `run`, under the thread's supervisor or else with a frame that bears `name` below it in every stack trace, so that
 * code which never returns can be named. After an `await` the frame is the one that waits for its promise. Work that does
 * not wait costs no promise.
 */
export function named<Args extends unknown[], T>(
  name: string,
  run: (...args: Args) => MaybePromise<T>,
  id: string = name,
): (...args: Args) => MaybePromise<T> {
  const enter = enterAs(name, id);
  return (...args) => enter(() => run(...args));
}

/** Like `named`, for a call that is given each time. */
export function enterAs(name: string, id: string): <T>(call: () => MaybePromise<T>) => MaybePromise<T> {
  const wait = async <T>(answer: Promise<T>): Promise<T> => await answer;
  const enter = <T>(call: () => MaybePromise<T>): MaybePromise<T> => {
    if (supervisor) return supervisor(id, name, call);
    const answer = call();
    return isPromise(answer) ? wait(answer) : answer;
  };
  for (const frame of [wait, enter]) Object.defineProperty(frame, "name", { value: PREFIX + name });
  return enter;
}

/** The name that `named` gave to a frame's function, if it is such a frame. */
export function nameOfFrame(functionName: string | null): string | undefined {
  return functionName?.startsWith(PREFIX) ? functionName.slice(PREFIX.length) : undefined;
}
