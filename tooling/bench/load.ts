import { deepStrictEqual } from "node:assert/strict";
import type { Phase } from "@pratique/core";

/** An AdmissionReview's `response`, without its uid. */
export interface Answer {
  allowed: boolean;
  status?: { code: number; message: string };
  warnings?: string[];
  patch?: string;
}

export interface Usage {
  /** Of all its threads, since it started. */
  cpuMicroseconds: number;
  residentBytes: number;
}

/** Sends one request again and again, one at a time. */
export interface Caller {
  call(): Promise<Answer>;
  close(): void;
}

/** A server under measurement, in a process of its own. */
export interface Server {
  open(phase: Phase, review: string): Promise<Caller>;
  usage(): Promise<Usage>;
}

/** One kind of call to one server. */
export interface Work {
  server: Server;
  phase: Phase;
  /** The text of an AdmissionReview. */
  review: string;
}

/** Sends one call. */
export async function ask({ server, phase, review }: Work): Promise<Answer> {
  const caller = await server.open(phase, review);
  return caller.call().finally(() => caller.close());
}

/** Sends `count` calls, and gives their latencies in ms. Throws if any answer is not the expected one. */
export async function sendLoad(callers: readonly Caller[], count: number, expected: Answer): Promise<number[]> {
  const latencies: number[] = [];
  let left = count;
  await Promise.all(
    callers.map(async (caller) => {
      while (left-- > 0) {
        const start = performance.now();
        const answer = await caller.call();
        latencies.push(performance.now() - start);
        deepStrictEqual(answer, expected);
      }
    }),
  );
  return latencies;
}
