import { createHost, MemoryCluster } from "@pratique/core";
import { createValidate } from "@pratique/validate";
import { call, pod } from "../../core/src/requests.fixture.js";
import { presetPlugins } from "./index.js";

export { createRequest, updateRequest } from "../../core/src/requests.fixture.js";

const CONTAINER = {
  name: "web",
  image: "web:1",
  resources: { requests: { cpu: "10m" }, limits: { memory: "64Mi" } },
  livenessProbe: { exec: { command: ["true"] } },
};
const CONTEXT = { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ["ALL"] } };

export const container = ({ securityContext, ...changes } = {}) => ({
  ...CONTAINER,
  ...changes,
  securityContext: { ...CONTEXT, ...securityContext },
});

/** A Pod about which no preset has anything to say, but for the changes. */
export const goodPod = (changes = {}, spec = {}, metadata = {}) =>
  pod(metadata, {
    securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
    containers: [container(changes)],
    ...spec,
  });

export async function findingsOf(presets, request, existing = []) {
  const validators = presetPlugins(presets).flatMap((plugin) => plugin.validators ?? []);
  const validate = createValidate(validators, createHost({ cluster: new MemoryCluster(existing) }));
  return (await validate(request, call)).findings;
}
