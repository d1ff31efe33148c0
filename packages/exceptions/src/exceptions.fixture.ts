import { MemoryCluster, noMetrics, systemClock } from "@pratique/core";
import { call, recordingLogger } from "../../core/src/requests.fixture.js";
import { Engine } from "../../engine/src/index.js";
import { exceptionFormat } from "./index.js";

export const exception = (spec = {}, name = "legacy") => ({
  apiVersion: "pratique.dev/v1alpha1",
  kind: "PolicyException",
  metadata: { name },
  spec: { policies: ["*"], reason: "old", ...spec },
});

export const when = (expression) => ({ matchConditions: [{ name: "c", expression }] });

export const rule = (resource, more) => ({
  apiGroups: ["*"],
  apiVersions: ["*"],
  operations: ["*"],
  resources: [resource],
  ...more,
});

export const denying = (name, more) => ({
  name,
  match: {},
  validate: () => [{ action: "deny", message: "no" }],
  ...more,
});

export const compile = (objects, notice = () => undefined) =>
  exceptionFormat().compile(
    objects.map((object, i) => ({ source: `e.yaml:${i + 1}`, object })),
    { allDocuments: [], notice },
  );

const shop = { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop", labels: { stage: "legacy" } } };

/** An Engine with a clock that stands still, which serves the policies as the plugin `rules`. */
export async function serving(policies, exceptions, { plugins = [], ...options } = {}) {
  const time = { now: Date.UTC(2030, 0, 1) };
  const [log, uses, gauges] = [recordingLogger(), [], new Map()];
  const metrics = {
    ...noMetrics,
    counter: ({ name }) => ({ add: (_, labels) => name === "exception_uses_total" && uses.push(labels) }),
    gauge: () => ({ track: (read, { exception }) => (gauges.set(exception, read), () => gauges.delete(exception)) }),
  };
  const clock = { ...systemClock, now: () => time.now };
  const engine = new Engine({ cluster: new MemoryCluster([shop]), log, metrics, clock, ...options });
  await engine.load([{ name: "rules", ...policies }, ...(await compile(exceptions)), ...plugins]);
  const validate = (request, more) => engine.validate(request, { ...call, ...more });
  const mutate = (request, more) => engine.mutate(request, { ...call, ...more });
  const actions = async (request) => (await validate(request)).findings.map(({ action }) => action);
  return { engine, validate, mutate, actions, time, log, uses, gauges };
}
