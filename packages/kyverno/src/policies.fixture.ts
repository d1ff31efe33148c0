import { freezeJson, MemoryCluster, silentLogger, systemClock } from "@pratique/core";
import { compileSet } from "../../engine/src/policy-set.js";
import { kyvernoFormat } from "./index.js";

export { conditions, configMap, matching } from "../../cel-policy/src/policies.fixture.js";

export const document = (kind, spec, metadata = {}) => ({
  apiVersion: "policies.kyverno.io/v1",
  kind,
  metadata: { name: "p", ...metadata },
  spec,
});

/** The plugins of those documents that are Kyverno's, and the notices. */
export async function compile(objects, options) {
  const format = kyvernoFormat(options);
  const allDocuments = objects.map((object, i) => ({ source: `policies.yaml:${i + 1}`, object }));
  const notices = [];
  const own = allDocuments.filter(({ object }) => format.accepts(object));
  return { plugins: await format.compile(own, { allDocuments, notice: (text) => notices.push(text) }), notices };
}

/** Both phases of admission over the documents. */
export async function admitterOf(objects, cluster = new MemoryCluster()) {
  const set = compileSet((await compile(objects)).plugins, { cluster, log: silentLogger, clock: systemClock });
  const call = { timeoutMs: 30_000 };
  return {
    mutate: (request) => set.mutate(request, call),
    validate: (request) => set.validate(freezeJson(request), call),
  };
}

export const lint = (object) => kyvernoFormat().lint({ source: "policy.yaml:1", object });
