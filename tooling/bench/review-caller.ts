import { equal } from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readAdmissionReview } from "@pratique/core";
import type { Connection } from "./connection.js";
import type { Answer, Caller } from "./load.js";

/** Posts the review with a new uid each time, which the response must repeat. */
export function reviewCaller(connection: Connection, path: string, review: string): Caller {
  const givenUid = JSON.stringify(readAdmissionReview(JSON.parse(review)).uid);
  return {
    async call() {
      const sentUid = randomUUID();
      const { status, body } = await connection.request("POST", path, review.replace(givenUid, `"${sentUid}"`));
      equal(status, 200, body);
      const { uid, ...answer } = (JSON.parse(body) as { response: Answer & { uid: string } }).response;
      equal(uid, sentUid);
      return answer;
    },
    close: () => connection.close(),
  };
}
