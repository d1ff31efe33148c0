import { expect, test } from "vitest";
import { pod } from "../../core/src/requests.fixture.js";
import { secureDefaults } from "./index.js";
import { createRequest, findingsOf } from "./presets.fixture.js";

function mutated(own, spec = {}, metadata = {}) {
  const given = pod(metadata, {
    containers: [{ name: "web", image: "web:1", ...(own && { securityContext: own }) }],
    ...spec,
  });
  const draft = { object: structuredClone(given) };
  for (const mutator of secureDefaults().mutators) void mutator.mutate(draft, createRequest(given));
  return draft.object;
}

const NO_ESCALATION = { allowPrivilegeEscalation: false };
const DROPPED = { capabilities: { drop: ["ALL"], add: ["NET_BIND_SERVICE"] } };

test.each([
  ["an image that may need root keeps its user and capabilities", undefined, NO_ESCALATION],
  ["so does root", { runAsUser: 0 }, NO_ESCALATION],
  ["a named user needs neither", { runAsUser: 101 }, { ...NO_ESCALATION, ...DROPPED, runAsNonRoot: true }],
  ["nor does one that must not be root", { runAsNonRoot: true }, { ...NO_ESCALATION, ...DROPPED }],
  ["a privileged container is left alone", { privileged: true, runAsUser: 101 }, {}],
  ["added capabilities may need escalation", { capabilities: { add: ["CAP_SYS_ADMIN"] } }, {}],
  ["sudo needs its capabilities", { runAsUser: 101, runAsNonRoot: false, allowPrivilegeEscalation: true }, {}],
])("%s", (_, own, added) => {
  expect(mutated(own).spec.containers[0].securityContext).toEqual({ ...own, ...added });
});

test("a Pod that names its user comes out restricted", async () => {
  const result = mutated(undefined, { securityContext: { runAsUser: 101 }, initContainers: [{ name: "first" }] });
  expect(await findingsOf(["pod-security-restricted"], createRequest(result))).toEqual([]);
});

test("a seccomp profile that is chosen already stays", () => {
  const chosen = { seccompProfile: { type: "Unconfined" } };
  const annotations = { "seccomp.security.alpha.kubernetes.io/pod": "unconfined" };
  expect(mutated().spec.securityContext).toEqual({ seccompProfile: { type: "RuntimeDefault" } });
  expect(mutated(undefined, { securityContext: chosen }).spec.securityContext).toEqual(chosen);
  expect(mutated(undefined, {}, { annotations }).spec.securityContext).toBeUndefined();
});

test.each([{ os: { name: "windows" } }, { nodeSelector: { "kubernetes.io/os": "windows" } }])(
  "%j gets nothing",
  (spec) => {
    expect(mutated(undefined, spec)).toEqual(pod({}, spec));
  },
);
