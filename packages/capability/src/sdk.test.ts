import { expect, test } from "vitest";
import { pod } from "../../core/src/requests.fixture.js";
import { sdk } from "./index.js";

test("containers gives the Pod's own, in order or by sort", () => {
  const Raw = pod({}, { ephemeralContainers: [{ name: "debug" }], initContainers: [{ name: "init" }] });
  expect(sdk.containers({ Raw }).map(({ name }) => name)).toEqual(["web", "init", "debug"]);
  expect(sdk.containers({ Raw })[1]).toBe(Raw.spec.initContainers[0]);
  expect(sdk.containers({ Raw }, "initContainers")).toBe(Raw.spec.initContainers);
  expect(sdk.containers({ Raw: {} })).toEqual([]);
});

test("getOwnerRefFrom gives one reference, and refuses an owner that is not stored", () => {
  const reference = { apiVersion: "v1", kind: "Pod", name: "web", uid: "u" };
  expect(sdk.getOwnerRefFrom(pod({ uid: "u" }))).toStrictEqual([reference]);
  expect(sdk.getOwnerRefFrom(pod({ uid: "u" }), false, true)).toEqual([
    { ...reference, blockOwnerDeletion: false, controller: true },
  ]);
  expect(() => sdk.getOwnerRefFrom(pod())).toThrow("no uid");
});

test.each([
  ["My_App  (v2)", "my-app-v2"],
  ["--a--b--", "a--b"],
  [`${"a".repeat(62)}.b`, "a".repeat(62)],
])("sanitizeResourceName(%j)", (text, name) => {
  expect(sdk.sanitizeResourceName(text)).toBe(name);
});

test("heredoc drops the common indentation", () => {
  const text = sdk.heredoc`
    one ${1}

      two
  `;
  expect(text).toBe("one 1\n\n  two");
});

const template = { spec: { containers: [{ name: "web" }], initContainers: [{ name: "init" }] } };

test.each([
  { kind: "Deployment", spec: { template } },
  { kind: "CronJob", spec: { jobTemplate: { spec: { template } } } },
  { kind: "PodTemplate", template },
])("containers gives those of a $kind's template", (Raw) => {
  expect(sdk.containers({ Raw }).map(({ name }) => name)).toEqual(["web", "init"]);
  expect(sdk.containers({ Raw }, "containers")).toBe(template.spec.containers);
});
