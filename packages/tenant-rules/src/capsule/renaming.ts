import { isRecord } from "@pratique/core";
import { CAPSULE_OWNER_TENANT_LABEL, CAPSULE_TENANT_LABEL, TENANT_LABEL } from "../names.js";

const TENANT_LABELS = [CAPSULE_TENANT_LABEL, CAPSULE_OWNER_TENANT_LABEL];

const ourLabel = (key: string): string => (TENANT_LABELS.includes(key) ? TENANT_LABEL : key);

/** A copy in which every `namespaceSelector` reads our label for the Tenant, since Capsule's goes away. */
export function withOurSelectors<T>(value: T, isSelector = false): T {
  if (Array.isArray(value)) return value.map((item: unknown) => withOurSelectors(item, isSelector)) as T;
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(([name, child]) => {
    if (!isSelector) return [name, withOurSelectors(child, name === "namespaceSelector")];
    return [
      ourLabel(name),
      name === "key" && typeof child === "string" ? ourLabel(child) : withOurSelectors(child, true),
    ];
  });
  return Object.fromEntries(entries) as T;
}

/** A copy with the two short templates of Capsule's older fields in the form that rules take. */
export function withOurTemplates<T>(value: T): T {
  if (Array.isArray(value)) return value.map(withOurTemplates) as T;
  if (isRecord(value)) {
    return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, withOurTemplates(child)])) as T;
  }
  if (typeof value !== "string") return value;
  return value.replace(/\{\{\s*(?:(tenant)\.name|(namespace))\s*\}\}/g, "{{ .$1$2.metadata.name }}") as T;
}
