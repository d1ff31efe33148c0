import { expect, test } from "vitest";
import { readAdmissionReview } from "./index.js";
import { createRequest, pod } from "./requests.fixture.js";

const review = (overrides) => ({
  apiVersion: "admission.k8s.io/v1",
  kind: "AdmissionReview",
  request: createRequest(pod(), overrides),
});

test("gives the request of a sound review", () => {
  expect(readAdmissionReview(review({}))).toEqual(createRequest(pod()));
});

test.each([
  [[], "the document must be an object"],
  [{ ...review({}), apiVersion: "admission.k8s.io/v1beta1" }, 'apiVersion: must be "admission.k8s.io/v1"'],
  [{ ...review({}), request: null }, "request: is required"],
  [review({ uid: 7 }), "request.uid: is required"],
  [review({ operation: "create" }), "request.operation: must be one of CREATE, UPDATE, DELETE, CONNECT"],
  [review({ kind: "Pod" }), "request.kind: must be an object"],
  [review({ resource: { version: "v1" } }), "request.resource.resource: must be a string"],
  [review({ object: null }), "request.object: is required for CREATE"],
  [review({ object: pod({ labels: { tier: 1 } }) }), "request.object.metadata.labels[tier]: must be a string"],
  [review({ oldObject: { metadata: [] } }), "request.oldObject.metadata: must be an object"],
  [review({ object: pod({ finalizers: "a" }) }), "request.object.metadata.finalizers: must be a list of strings"],
  [review({ oldObject: { apiVersion: 1 } }), "request.oldObject.apiVersion: must be a string"],
  [review({ userInfo: { groups: "admins" } }), "request.userInfo.groups: must be a list of strings"],
])("names the field of a malformed review: %#", (given, message) => {
  expect(() => readAdmissionReview(given)).toThrow(message);
});
