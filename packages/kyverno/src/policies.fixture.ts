import { freezeJson, MemoryCluster, silentLogger, systemClock } from "@pratique/core";
import { conditions, configMap, matching } from "../../cel-policy/src/policies.fixture.js";
import { createRequest } from "../../core/src/requests.fixture.js";
import { compileSet } from "../../engine/src/policy-set.js";
import { kyvernoFormat } from "./index.js";

export { conditions, configMap, matching };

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

/** A policy whose message is the value of an expression, as JSON. */
export function showing(expression, namespace) {
  const validations = [{ expression: "false", messageExpression: `json.marshal(${expression})` }];
  const kind = namespace ? "NamespacedValidatingPolicy" : "ValidatingPolicy";
  return document(kind, { ...matching("configmaps"), validations }, { namespace });
}

/** What an expression gives for a ConfigMap in `default`, or else its error. */
export async function valueOf(expression, { namespace, cluster, data } = {}) {
  const { validate } = await admitterOf([showing(expression, namespace)], cluster);
  const [{ message }] = (await validate(createRequest(configMap("a", data)))).findings;
  return message.startsWith("failed to evaluate") ? { error: message.replace(/^.*?: /, "") } : JSON.parse(message);
}
