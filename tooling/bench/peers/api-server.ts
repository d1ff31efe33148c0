import { equal, ok } from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { InputError, readAdmissionReview } from "@pratique/core";
import { ControlPlane, ensurePrograms, HOW_TO_GET_PROGRAMS } from "../../control-plane/index.js";
import type { Answer, Server, Usage } from "../load.js";
import type { Bench } from "../suite.js";

/** Linux tells programs their time in hundredths of a second, whatever its own tick. */
const TICK_MICROSECONDS = 10_000;

/** A real kube-apiserver, which is sent a review's Pod as a dry-run create. `policies` is a file or a folder. */
export async function startApiServer(bench: Bench, policies?: string): Promise<Server> {
  if (!ensurePrograms()) throw new InputError(`kube-apiserver is missing. ${HOW_TO_GET_PROGRAMS}`);
  const plane = await ControlPlane.start();
  bench.defer(() => plane.stop());
  const { namespace = "default" } = readAdmissionReview(JSON.parse(bench.review));
  if (namespace !== "default") {
    equal((await plane.request("POST", "/api/v1/namespaces", { metadata: { name: namespace } })).status, 201);
  }
  if (policies !== undefined) {
    const { status, stderr } = await plane.kubectl(["create", "--recursive", "--filename", policies]);
    if (status !== 0) throw new InputError(`kube-apiserver refused ${policies}:\n${stderr}`);
  }
  return {
    open(_phase, review) {
      const pod = JSON.stringify(readAdmissionReview(JSON.parse(review)).object);
      return Promise.resolve({ call: () => create(plane, namespace, pod), close: () => undefined });
    },
    usage: () => usageOf(plane.apiServerPid),
  };
}

async function create(plane: ControlPlane, namespace: string, pod: string): Promise<Answer> {
  const { status, body, warnings } = await plane.request(
    "POST",
    `/api/v1/namespaces/${namespace}/pods?dryRun=All`,
    pod,
  );
  const allowed = status === 201;
  if (!allowed) ok(JSON.stringify(body).includes("denied request"), JSON.stringify(body));
  // It runs the policies in no set order.
  return { allowed, warnings: warnings.toSorted() };
}

/** From /proc, since a scrape of its metrics would cost it more than many requests. */
async function usageOf(pid: number | undefined): Promise<Usage> {
  const read = (name: string): Promise<string> => readFile(`/proc/${String(pid)}/${name}`, "utf8");
  const [user, system] = (await read("stat"))
    .replace(/^.*\) /, "")
    .split(" ")
    .slice(11);
  return {
    cpuMicroseconds: (Number(user) + Number(system)) * TICK_MICROSECONDS,
    residentBytes: Number(/^VmRSS:\s*(\d+) kB/m.exec(await read("status"))?.[1]) * 1024,
  };
}
