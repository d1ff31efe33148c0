import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { messageOf } from "@pratique/core";
import type { Reply } from "../bench/connection.js";
import { POD_POLICIES } from "../bench/inputs/pod-policies.js";
import { population } from "../bench/inputs/tenants.js";
import { quantile } from "../bench/statistics.js";
import { type Answer, readAnswer, tally } from "./answers.js";
import { labelling, validating, widgetDefinition, writeList } from "./inputs/documents.js";
import { POD, reviewOf, UID } from "./inputs/reviews.js";
import type { Trial } from "./part.js";
import { Subject } from "./subject.js";

/** How long the API server waits for a webhook, unless it is told otherwise. */
const WEBHOOK_TIMEOUT_SECONDS = 10;

/** The longest that another user's ordinary call may take beside the abuse. */
const ORDINARY_SECONDS = 0.5;

export const LOAD_TEST_COLUMNS = [
  "Input",
  "Answers",
  "Slowest, s",
  "CPU, s",
  "Ordinary calls",
  "Their p99, s",
  "Their slowest, s",
  "Peak RSS, MiB",
];

const part = {
  type: "object",
  required: ["name"],
  properties: { name: { type: "string" }, size: { type: "integer", default: 1 } },
};
const WIDGET = widgetDefinition({
  type: "object",
  properties: {
    free: { "x-kubernetes-preserve-unknown-fields": true },
    parts: { type: "array", items: part },
    tags: { type: "array", items: { type: "string" }, "x-kubernetes-list-type": "set" },
  },
  "x-kubernetes-validations": [{ rule: "!has(self.parts) || size(self.parts) > 0" }],
});

const forbidden = { ...POD, metadata: { ...POD.metadata, labels: { ...POD.metadata?.labels, forbidden: "yes" } } };
/** The abuse comes from the review's own user. */
const asAnother = (request: object): string => reviewOf({ ...request, userInfo: { username: "bystander" } });
const ORDINARY: { phase: string; review: string; isRight: (answer: Answer) => boolean }[] = [
  { phase: "validate", review: asAnother({}), isRight: ({ outcome }) => outcome === "allowed" },
  {
    phase: "validate",
    review: asAnother({ object: forbidden }),
    isRight: ({ message }) => message.endsWith("is forbidden"),
  },
  {
    phase: "mutate",
    review: asAnother({}),
    isRight: ({ patch = [] }) =>
      patch.filter(({ path }) => /labels\/(mutated|applied|patched)$/.test(path)).length === 3,
  },
];

/** In seconds: for the abuse's last answer, and for the slowest and the 99th percentile of the ordinary calls. */
interface Limits {
  own?: number;
  others?: number;
  othersP99?: number;
}

/** A server with TypeScript, CEL, CRD and Tenant policies, which must serve ordinary calls whatever else it is sent. */
export class LoadTest {
  readonly rows: string[][] = [];
  /** Holds policy files, and is followed. */
  readonly policyFolder: string;
  readonly #args: string[];
  #subject?: Subject;

  constructor(
    private readonly trial: Trial,
    morePolicies: object[] = [],
    moreModules: string[] = [],
    /** With a real cluster, it has no Tenant. */
    kubeconfig?: string,
  ) {
    const { policies, cluster } = population(1, 1, 1);
    const resources = ["pods", "widgets"];
    const changes = { expression: "oldObject == null || object.spec == oldObject.spec" };
    this.policyFolder = mkdtempSync(join(trial.folder, "policies-"));
    writeList(join(this.policyFolder, "documents.json"), [
      ...[WIDGET, ...(kubeconfig ? [] : policies), ...POD_POLICIES, ...morePolicies],
      ...[...validating("immutable", resources, [changes]), ...labelling("labels", resources, "yes")],
    ]);
    this.#args = [
      ...["--policies", this.policyFolder, "--policies", fileURLToPath(new URL("inputs/actions.ts", import.meta.url))],
      ...moreModules.flatMap((module) => ["--policies", module]),
      ...(kubeconfig
        ? ["--kubeconfig", kubeconfig, "--no-tenants"]
        : ["--cluster", writeList(join(trial.folder, "cluster.json"), cluster)]),
    ];
  }

  /** The API server's default, or its most where time is not judged. */
  get timeoutSeconds(): number {
    return this.trial.isTimed ? WEBHOOK_TIMEOUT_SECONDS : 30;
  }

  async untilLogged(message: string): Promise<void> {
    await (await this.#started()).logged(`"${message}" in the log`, ({ msg }) => msg === message);
  }

  /** Runs `abuse`, which gives the outcome of each thing that it sent, among ordinary calls. */
  async during(
    input: string,
    abuse: (subject: Subject) => Promise<string[]>,
    { own = this.timeoutSeconds, others = ORDINARY_SECONDS, othersP99 = others }: Limits = {},
  ): Promise<void> {
    const { trial } = this;
    const subject = await this.#started();
    await subject.memory();
    const caller = await this.#startOrdinaryCaller(subject);
    const served = latenciesOf(caller);
    const start = performance.now();
    let seconds: number | undefined;
    const abused = abuse(subject).finally(() => {
      seconds = (performance.now() - start) / 1000;
      caller.postMessage("ended");
    });
    await Promise.allSettled([abused, served]);
    try {
      const [outcomes, latencies] = await Promise.all([abused, served]);
      const slowest = Math.max(...latencies);
      trial.judge(input, "the time to the last answer, in seconds,", seconds ?? NaN, own);
      trial.judge(input, "the slowest ordinary call, in seconds,", slowest, others);
      const p99 = quantile(latencies, 0.99);
      trial.judge(input, "the p99 of ordinary calls, in seconds,", p99, othersP99);
      const { peak, cpuSeconds } = await subject.memory();
      this.#record([
        input,
        tally(outcomes),
        seconds?.toFixed(1) ?? "",
        cpuSeconds.toFixed(1),
        `${latencies.length}`,
        p99.toFixed(2),
        slowest.toFixed(2),
        peak.toFixed(0),
      ]);
    } catch (error) {
      // Its connections break a moment before its end is known.
      await sleep(500);
      trial.fault(input, subject.death ?? messageOf(error));
      await this.stop();
    }
  }

  /** The next `during` starts another server. */
  async stop(): Promise<void> {
    await this.#subject?.kill();
    this.#subject = undefined;
  }

  async #started(): Promise<Subject> {
    return (this.#subject ??= await Subject.start(this.trial, this.#args));
  }

  #record(row: string[]): void {
    this.rows.push(row);
    if (!this.trial.isShort) console.error(`  ${row.join(" | ")}`);
  }

  async #startOrdinaryCaller({ port, ca }: Subject): Promise<Worker> {
    const calls = ORDINARY.map(({ phase, review }) => ({
      path: `/${phase}?timeout=${this.timeoutSeconds}s`,
      body: review,
    }));
    const workerData = { port, ca, calls };
    const caller = new Worker(new URL("ordinary-caller.js", import.meta.url), { workerData, execArgv: [] });
    await once(caller, "message");
    return caller;
  }
}

/** In seconds. The last round starts after the abuse has ended. */
async function latenciesOf(caller: Worker): Promise<number[]> {
  const [rounds] = (await once(caller, "message")) as [(Reply & { seconds: number })[][]];
  return rounds.flatMap((replies) =>
    replies.map((reply, i) => {
      if (ORDINARY[i]?.isRight(readAnswer(reply, UID))) return reply.seconds;
      throw new Error(`an ordinary call got ${reply.status} ${reply.body}`);
    }),
  );
}
