import { fileURLToPath } from "node:url";
import { ControlPlane, hasPrograms } from "../../control-plane/index.js";
import { post, readAnswer } from "../answers.js";
import { reviewOf, UID } from "../inputs/reviews.js";
import { LOAD_TEST_COLUMNS, LoadTest } from "../load-test.js";
import { chosen, type Part } from "../part.js";
import type { Subject } from "../subject.js";

const inputFile = (name: string): string => fileURLToPath(new URL(`../inputs/${name}`, import.meta.url));

interface Spin {
  /** The policy's. */
  name: string;
  /** What sets it going. */
  by: "mutate" | "validate" | "cluster" | "clock";
  /** How many users do so at once. */
  users?: number;
  inShortForm?: boolean;
}

const SPINS: Spin[] = [
  { name: "spinners/mutate", by: "mutate" },
  { name: "spinners/mutate-after-await", by: "mutate", inShortForm: true },
  { name: "spinners/validate", by: "validate" },
  { name: "spinners/validate", by: "validate", users: 2 },
  { name: "spinners/validate-after-await", by: "validate" },
  { name: "spinners/endless-awaits", by: "validate" },
  { name: "spinners/regular-expression", by: "validate" },
  { name: "spinners/out-of-memory", by: "validate" },
  { name: "plugin-after-await", by: "validate" },
  { name: "scheduled/schedule-after-await", by: "clock" },
  { name: "spinners/watch", by: "cluster" },
  { name: "spinners/reconcile-after-await", by: "cluster" },
];

/** A controller's thread is ended after 10 s. */
const CONTROLLER_SECONDS = 15;
const OTHERS_SECONDS = 2;

export const spin: Part = {
  description: "policies that never return must be ended and named, while others are answered",
  async run(trial) {
    const rows: string[][] = [];
    for (const { name, by, users = 1 } of chosen(SPINS, trial)) {
      if (by === "cluster" && !hasPrograms()) {
        rows.push([name, "skipped: it needs the test control plane"]);
        continue;
      }
      const metadata = { name: name.replace(/.*\//, ""), namespace: "default" };
      const object = { apiVersion: "v1", kind: "ConfigMap", metadata };
      const plane = by === "cluster" ? await ControlPlane.start() : undefined;
      if (plane) trial.defer(() => plane.stop());
      const module = inputFile(by === "clock" ? "spinning-schedule.ts" : "spinners.ts");
      const loadTest = new LoadTest(trial, [], [module], plane?.kubeconfig);

      const send = async (subject: Subject, user: number): Promise<string> => {
        const path = `/${by}?timeout=${trial.isShort ? 5 : loadTest.timeoutSeconds}s`;
        const { outcome, message } = readAnswer(await post(subject, path, creationOf(object, `user-${user}`)), UID);
        if (outcome !== "denied" || !message.startsWith(`${name}: `)) throw new Error(`it was ${outcome}: ${message}`);
        return outcome;
      };
      const isRequest = by === "mutate" || by === "validate";
      const abuse = async (subject: Subject): Promise<string[]> => {
        await plane?.request("POST", "/api/v1/namespaces/default/configmaps", object);
        const outcomes = await Promise.all(Array.from({ length: isRequest ? users : 0 }, (_, i) => send(subject, i)));
        await subject.logged(`${name} to be named in the log`, ({ policy }) => policy === name);
        return isRequest ? outcomes : ["ended"];
      };
      const limits = { own: isRequest ? loadTest.timeoutSeconds : CONTROLLER_SECONDS, others: OTHERS_SECONDS };
      // A schedule waits for one interval before its first run, and blocks nothing until then.
      if (by === "clock") await loadTest.untilLogged("the schedule has begun");
      await loadTest.during(users === 1 ? name : `${name}, by ${users} users`, abuse, limits);
      await loadTest.stop();
      await plane?.stop();
      rows.push(...loadTest.rows);
    }
    return { title: "Policies that never return", columns: LOAD_TEST_COLUMNS, rows };
  },
};

function creationOf(object: { metadata: object }, username: string): Buffer {
  const kind = { group: "", version: "v1", kind: "ConfigMap" };
  const resource = { group: "", version: "v1", resource: "configmaps" };
  const coordinates = { kind, requestKind: kind, resource, requestResource: resource };
  return Buffer.from(reviewOf({ ...object.metadata, ...coordinates, userInfo: { username }, object }));
}
