import { isPromise, type MaybePromise } from "./maybe-promise.js";

const PREFIX = "policy ";

/**
 * `run`, with a frame that bears `name` below it in every stack trace, so that code which never returns can be named.
 * After an `await` the frame is the one that waits for its promise. Work that does not wait costs no promise.
 */
export function named<Args extends unknown[], T>(
  name: string,
  run: (...args: Args) => MaybePromise<T>,
): (...args: Args) => MaybePromise<T> {
  const wait = async (answer: Promise<T>): Promise<T> => await answer;
  const call = (...args: Args): MaybePromise<T> => {
    const answer = run(...args);
    return isPromise(answer) ? wait(answer) : answer;
  };
  for (const frame of [wait, call]) Object.defineProperty(frame, "name", { value: PREFIX + name });
  return call;
}

/** The name that `named` gave to a frame's function, if it is such a frame. */
export function nameOfFrame(functionName: string | null): string | undefined {
  return functionName?.startsWith(PREFIX) ? functionName.slice(PREFIX.length) : undefined;
}
