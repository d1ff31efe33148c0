import { type AdmissionRequest, OPERATIONS } from "./admission.js";
import { FieldError } from "./errors.js";
import { isRecord } from "./json.js";
import type { KubeObject } from "./objects.js";

/** The request in an AdmissionReview. Throws a `FieldError` for whatever policies could not rely on. */
export function readAdmissionReview(review: unknown): AdmissionRequest {
  const { apiVersion, kind, request: given } = record(review, "");
  if (apiVersion !== "admission.k8s.io/v1") throw new FieldError("apiVersion", 'must be "admission.k8s.io/v1"');
  if (kind !== "AdmissionReview") throw new FieldError("kind", 'must be "AdmissionReview"');

  const request = record(given, "request");
  if (typeof request.uid !== "string" || request.uid === "") throw new FieldError("request.uid", "is required");
  if (!(OPERATIONS as readonly unknown[]).includes(request.operation)) {
    throw new FieldError("request.operation", `must be one of ${OPERATIONS.join(", ")}`);
  }
  checkCoordinates(request.kind, "request.kind", "kind");
  checkCoordinates(request.resource, "request.resource", "resource");
  if (request.requestKind != null) checkCoordinates(request.requestKind, "request.requestKind", "kind");
  if (request.requestResource != null) checkCoordinates(request.requestResource, "request.requestResource", "resource");
  checkText(request.name, "request.name");
  checkText(request.namespace, "request.namespace");
  checkText(request.subResource, "request.subResource");
  checkUser(record((request.userInfo ??= {}), "request.userInfo"));

  if (request.object != null) checkReviewed(request.object, "request.object");
  else if (request.operation === "CREATE" || request.operation === "UPDATE") {
    throw new FieldError("request.object", `is required for ${request.operation}`);
  }
  if (request.oldObject != null) checkReviewed(request.oldObject, "request.oldObject");
  return request as unknown as AdmissionRequest;
}

/** Checks the parts of an object that matching reads. `path` leads to the object, and is `""` for a whole document. */
export function checkObject(object: unknown, path: string, keepsMistypedValues = false): void {
  const { metadata } = record(object, path);
  if (metadata == null) return;
  const at = path === "" ? "metadata" : `${path}.metadata`;
  const { name, namespace, labels, annotations } = record(metadata, at);
  checkText(name, `${at}.name`);
  checkText(namespace, `${at}.namespace`);
  const checkMap = keepsMistypedValues ? record : checkTextMap;
  if (labels != null) checkMap(labels, `${at}.labels`);
  if (annotations != null) checkMap(annotations, `${at}.annotations`);
}

function checkReviewed(object: unknown, path: string): void {
  checkObject(object, path);
  const { apiVersion, kind, metadata } = object as KubeObject;
  if (typeof apiVersion !== "string") checkText(apiVersion, `${path}.apiVersion`);
  if (typeof kind !== "string") checkText(kind, `${path}.kind`);
  const finalizers: unknown = metadata?.finalizers;
  if (finalizers != null) checkTextList(finalizers, `${path}.metadata.finalizers`);
}

function record(value: unknown, field: string): Record<string, unknown> {
  if (!isRecord(value)) throw new FieldError(field, value == null ? "is required" : "must be an object");
  return value;
}

function checkText(value: unknown, field: string): void {
  if (value != null && typeof value !== "string") throw new FieldError(field, "must be a string; put it in quotes");
}

function checkTextMap(value: unknown, field: string): void {
  const map = record(value, field);
  for (const key in map) if (typeof map[key] !== "string") checkText(map[key], `${field}[${key}]`);
}

function checkCoordinates(value: unknown, field: string, last: "kind" | "resource"): void {
  const coordinates = record(value, field);
  checkText((coordinates.group ??= ""), `${field}.group`);
  for (const part of ["version", last]) {
    if (typeof coordinates[part] !== "string") throw new FieldError(`${field}.${part}`, "must be a string");
  }
}

function checkUser({ username, groups }: Record<string, unknown>): void {
  checkText(username, "request.userInfo.username");
  if (groups != null) checkTextList(groups, "request.userInfo.groups");
}

function checkTextList(value: unknown, field: string): void {
  if (!Array.isArray(value) || !value.every((item) => typeof item === "string")) {
    throw new FieldError(field, "must be a list of strings");
  }
}
