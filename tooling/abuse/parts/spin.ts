import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { ControlPlane, hasPrograms } from "../../control-plane/index.js";
import { post } from "../answers.js";
import { reviewOf } from "../inputs/reviews.js";
import { chosen, type Part, type Trial } from "../part.js";
import { Subject } from "../subject.js";

const inputFile = (name: string): string => fileURLToPath(new URL(`../inputs/${name}`, import.meta.url));
const SPINNERS = inputFile("spinners.ts");

/** By the policy's name, with what sets it going. */
const SPINS: { name: string; by: "mutate" | "validate" | "cluster" | "clock"; inShortForm?: boolean }[] = [
  { name: "spinners/mutate", by: "mutate" },
  { name: "spinners/mutate-after-await", by: "mutate", inShortForm: true },
  { name: "spinners/validate", by: "validate" },
  { name: "spinners/validate-after-await", by: "validate" },
  { name: "spinners/endless-awaits", by: "validate" },
  { name: "spinners/regular-expression", by: "validate" },
  { name: "plugin-after-await", by: "validate" },
  { name: "scheduled/schedule-after-await", by: "clock" },
  { name: "spinners/watch", by: "cluster" },
  { name: "spinners/reconcile-after-await", by: "cluster" },
];

export const spin: Part = {
  description: "policies that never return must be named in the log, and fail the liveness probe",
  async run(trial) {
    const rows: string[][] = [];
    for (const { name, by } of chosen(SPINS, trial)) {
      if (by === "cluster" && !hasPrograms()) {
        rows.push([name, "skipped: it needs the test control plane", "", "", ""]);
        continue;
      }
      const object = {
        apiVersion: "v1",
        kind: "ConfigMap",
        metadata: { name: name.replace(/.*\//, ""), namespace: "default" },
      };
      const plane = by === "cluster" ? await ControlPlane.start() : undefined;
      if (plane) trial.defer(() => plane.stop());
      const subject = await Subject.start(trial, [
        ...["--policies", by === "clock" ? inputFile("spinning-schedule.ts") : SPINNERS],
        ...(plane ? ["--kubeconfig", plane.kubeconfig, "--no-tenants"] : []),
      ]);
      const probe = await subject.connect();
      const isAlive = async (): Promise<boolean> => (await probe.request("GET", "/healthz")).status === 200;
      if (!(await isAlive())) trial.fault(name, "the probe fails before anything spins");

      if (plane) await plane.request("POST", "/api/v1/namespaces/default/configmaps", object);
      else if (by !== "clock") void post(subject, `/${by}`, creationOf(object)).catch(() => undefined);
      rows.push([name, ...(await observe(trial, name, subject, isAlive))]);
      await subject.kill();
      await plane?.stop();
    }
    return {
      title: "Policies that never return",
      columns: ["Policy", "Logged at", "After, s", "/healthz", "SIGTERM"],
      rows,
    };
  },
};

function creationOf(object: { metadata: object }): Buffer {
  const kind = { group: "", version: "v1", kind: "ConfigMap" };
  const resource = { group: "", version: "v1", resource: "configmaps" };
  return Buffer.from(
    reviewOf({ ...object.metadata, kind, requestKind: kind, resource, requestResource: resource, object }),
  );
}

async function observe(
  trial: Trial,
  name: string,
  subject: Subject,
  isAlive: () => Promise<boolean>,
): Promise<string[]> {
  const logged = await subject.logged(`${name} to be named in the log`, ({ policy }) => policy === name);
  const [place = ""] = logged.at ?? [];
  const line = readFileSync(SPINNERS, "utf8").split("\n")[Number(place.replace(`${SPINNERS}:`, "")) - 1];
  if (!line?.includes("The line that the log must give")) trial.fault(name, `the log gives the place "${place}"`);
  const seconds = (logged.blockedMs ?? NaN) / 1000;
  trial.judge(name, "the time until it is logged, in seconds,", seconds, 10);

  subject.child.kill("SIGTERM");
  const passes = await Promise.race([isAlive().catch(() => false), sleep(trial.isShort ? 500 : 5000, false)]);
  if (passes) trial.fault(name, "the liveness probe passes");
  return [
    place.replace(/.*\//, ""),
    seconds.toFixed(1),
    passes ? "passes" : "fails",
    subject.death ? "ends it" : "not heard",
  ];
}
