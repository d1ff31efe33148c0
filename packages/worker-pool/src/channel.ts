import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { InputError, isKubeError, KubeError, type KubeFailure, messageOf } from "@pratique/core";

/** What one end answers, by name. */
type Methods<T> = Record<keyof T, (...args: never[]) => unknown>;

type Failure = { message: string; stack?: string; isInputError?: boolean; kube?: KubeFailure };
/** A name with its arguments, after the number of a call that waits for the result or else 0. Or that result. */
type Message = [name: string, call: number, ...args: unknown[]] | [name: null, call: number, failed: boolean, unknown];

/** One end of the messages between the front and a thread. They arrive in the order in which they were sent. */
export class Channel<Theirs extends Methods<Theirs>, Ours extends Methods<Ours>> {
  readonly #handlers = new Map<string, (...args: unknown[]) => unknown>();
  readonly #calls = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  #lastCall = 0;
  #closure: Error | undefined;

  constructor(
    private readonly port: MessagePort,
    /** Hears of a handler that threw while nobody was waiting for it. */
    private readonly onError: (error: unknown) => void,
  ) {
    port.on("message", (message: Message) => this.#receive(message));
  }

  handle(handlers: Partial<Ours>): void {
    for (const [name, handler] of Object.entries(handlers)) this.#handlers.set(name, handler as () => unknown);
  }

  post<Name extends keyof Theirs>(name: Name, ...args: Parameters<Theirs[Name]>): void {
    this.port.postMessage([name, 0, ...args]);
  }

  /** Like `post`, but the buffers are moved and not copied. */
  move<Name extends keyof Theirs>(buffers: ArrayBuffer[], name: Name, ...args: Parameters<Theirs[Name]>): void {
    this.port.postMessage([name, 0, ...args], buffers);
  }

  call<Name extends keyof Theirs>(
    name: Name,
    ...args: Parameters<Theirs[Name]>
  ): Promise<Awaited<ReturnType<Theirs[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.#closure) throw this.#closure;
      this.port.postMessage([name, ++this.#lastCall, ...args]);
      this.#calls.set(this.#lastCall, { resolve, reject });
    });
  }

  /** Handles what has come without waiting for the event loop, up to a bound, since the other end may never stop. */
  receiveWaiting(): void {
    for (let left = 2000, next; left > 0 && (next = receiveMessageOnPort(this.port)); left--)
      this.#receive(next.message as Message);
  }

  /** Calls that are waiting, and later ones, reject with `reason`. */
  close(reason: Error): void {
    this.#closure = reason;
    this.port.close();
    for (const call of this.#calls.values()) call.reject(reason);
    this.#calls.clear();
  }

  #receive([name, call, ...args]: Message): void {
    if (this.#closure) return;
    if (name === null) {
      const [failed, value] = args;
      if (failed) this.#calls.get(call)?.reject(errorOf(value as Failure));
      else this.#calls.get(call)?.resolve(value as never);
      this.#calls.delete(call);
    } else if (call === 0) {
      try {
        this.#handlers.get(name)?.(...args);
      } catch (error) {
        this.onError(error);
      }
    } else {
      new Promise((resolve) => resolve(this.#handlers.get(name)?.(...args)))
        .then((value) => this.port.postMessage([null, call, false, value]))
        .catch((error: unknown) => this.port.postMessage([null, call, true, failureOf(error)]));
    }
  }
}

/** A clone of an error would lose its class and its fields. */
function failureOf(error: unknown): Failure {
  const failure = { message: messageOf(error), stack: error instanceof Error ? error.stack : undefined };
  if (!isKubeError(error)) return { ...failure, isInputError: error instanceof InputError };
  return { ...failure, kube: { code: error.code, reason: error.reason, status: error.status } };
}

function errorOf({ message, stack, isInputError, kube }: Failure): Error {
  const error = kube ? new KubeError(message, kube) : isInputError ? new InputError(message) : new Error(message);
  return Object.assign(error, { stack });
}
