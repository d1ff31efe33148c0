import type { ApiResource } from "@pratique/core";
import { badRequest } from "./replies.js";

type Query = Record<string, string | number | boolean | undefined>;

export function groupVersionPath({ group, version }: { group: string; version: string }): string {
  return group === ""
    ? `/api/${segment("version", version)}`
    : `/apis/${segment("group", group)}/${segment("version", version)}`;
}

/** With no namespace: the objects of all namespaces. */
export function collectionPath(resource: ApiResource, namespace: string | undefined): string {
  const within = resource.namespaced && namespace !== undefined ? `/namespaces/${segment("namespace", namespace)}` : "";
  return `${groupVersionPath(resource)}${within}/${resource.resource}`;
}

export function objectPath(resource: ApiResource, name: string, namespace = "", subresource?: string): string {
  const path = `${collectionPath(resource, namespace)}/${segment(`${resource.kind}'s name`, name)}`;
  return subresource ? `${path}/${segment("subresource", subresource)}` : path;
}

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return given.length === 0
    ? path
    : `${path}?${given.map(([key, value = ""]) => `${key}=${encodeURIComponent(value)}`).join("&")}`;
}

/** Names often come from users' objects. Without this, deleting `""` would delete a whole collection. */
export function segment(what: string, text: string): string {
  if (/^\.{0,2}$|[/%]/.test(text)) {
    const fault = text === "" ? "is required" : `cannot be ${JSON.stringify(text)}`;
    throw badRequest(`the ${what} ${fault}`);
  }
  return encodeURIComponent(text);
}
