import { deepStrictEqual, equal } from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readAdmissionReview } from "@pratique/core";
import type { Connection } from "./connection.js";
import type { Server } from "./servers.js";

const CONNECTIONS = 8;

/** An AdmissionReview's `response`, without its uid. */
export interface Answer {
  allowed: boolean;
  status?: { code: number; message: string };
  warnings?: string[];
  patch?: string;
}

/** One kind of call to one server. */
export interface Target {
  server: Server;
  phase: "mutate" | "validate";
  /** The text of an AdmissionReview. Each call gives it a new uid. */
  review: string;
}

/** Sends one call. */
export async function ask(target: Target): Promise<Answer> {
  const connection = await target.server.connect();
  return callerOf(target)(connection).finally(() => connection.close());
}

/** Opens the connections for `sendLoad`, apart from it, so that their handshakes are not measured. */
export function connectAll(server: Server): Promise<Connection[]> {
  return Promise.all(Array.from({ length: CONNECTIONS }, () => server.connect()));
}

/** Sends `count` calls, and gives their latencies in ms. Throws if any answer is not the expected one. */
export async function sendLoad(
  target: Target,
  connections: readonly Connection[],
  count: number,
  expected: Answer,
): Promise<number[]> {
  const call = callerOf(target);
  const latencies: number[] = [];
  let left = count;
  await Promise.all(
    connections.map(async (connection) => {
      while (left-- > 0) {
        const start = performance.now();
        const answer = await call(connection);
        latencies.push(performance.now() - start);
        deepStrictEqual(answer, expected);
      }
    }),
  );
  return latencies;
}

function callerOf({ phase, review }: Target): (connection: Connection) => Promise<Answer> {
  const givenUid = JSON.stringify(readAdmissionReview(JSON.parse(review)).uid);
  return async (connection) => {
    const sentUid = randomUUID();
    const text = review.replace(givenUid, `"${sentUid}"`);
    const { status, body } = await connection.request("POST", `/${phase}?timeout=10s`, text);
    equal(status, 200, body);
    const { uid, ...answer } = (JSON.parse(body) as { response: Answer & { uid: string } }).response;
    equal(uid, sentUid);
    return answer;
  };
}
