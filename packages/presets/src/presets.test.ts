import { expect, test } from "vitest";
import { presetPlugins } from "./index.js";
import { container, createRequest, findingsOf, goodPod, updateRequest } from "./presets.fixture.js";

const ids = async (preset, request) => (await findingsOf([preset], request)).map(({ id }) => id);
const agent = (changes, spec) =>
  goodPod(
    { securityContext: { runAsUser: 0 }, ...changes },
    { volumes: [{ name: "logs", hostPath: { path: "/var/log" } }], ...spec },
  );

test("presets that share a plugin load it once, and an unknown name gets a suggestion", () => {
  expect(presetPlugins(["pod-security-baseline", "pod-security-restricted"]).map(({ name }) => name)).toEqual([
    "pod-security-baseline",
    "pod-security-restricted",
  ]);
  expect(() => presetPlugins(["recomended"])).toThrow('there is no preset "recomended"; did you mean "recommended"?');
});

test("each violation of Pod Security belongs to one policy, whose id is the same at both levels", async () => {
  const hostPath = "pod-security-baseline/host-path-volumes";
  expect(await ids("pod-security-baseline", createRequest(agent()))).toEqual([hostPath]);
  expect(await ids("pod-security-restricted", createRequest(agent()))).toEqual([
    hostPath,
    "pod-security-restricted/run-as-user",
  ]);
});

test("a running Pod that breaks Pod Security can be labelled and debugged, but gets no new image or privilege", async () => {
  const update = (next, subResource) => ids("pod-security-baseline", updateRequest(agent(), next, { subResource }));
  const debug = (securityContext) =>
    update(agent({}, { ephemeralContainers: [container({ name: "sh", securityContext })] }), "ephemeralcontainers");
  expect(await update({ ...agent(), metadata: { name: "web", labels: { a: "b" } } })).toEqual([]);
  expect(await debug({})).toEqual([]);
  expect(await debug({ privileged: true })).toEqual(["pod-security-baseline/privileged"]);
  expect(await update(agent({ image: "other:1" }))).toEqual(["pod-security-baseline/host-path-volumes"]);
});

test("the Pod that empties a recycled volume passes, and no other controller's does", async () => {
  const by = (name) => createRequest(agent(), { userInfo: { username: `system:serviceaccount:kube-system:${name}` } });
  expect(await ids("pod-security-restricted", by("persistent-volume-binder"))).toEqual([]);
  expect(await ids("pod-security-restricted", by("job-controller"))).toHaveLength(2);
});
