import { type DocumentFormat, InputError, kindOf, type KubeObject, type Problem } from "@pratique/core";
import { CAPSULE_TENANT_KIND, TENANT_KIND, TENANT_OWNER_KIND } from "./names.js";
import type { TenantSettings } from "./options.js";
import { tenantRules } from "./plugin.js";
import { readTenantOwner } from "./schema/tenant-owner.js";
import { readTenant } from "./schema/tenant.js";

const isOwner = ({ kind }: KubeObject): boolean => kind === TENANT_OWNER_KIND.kind;

/** What is wrong with a Tenant or a TenantOwner, ours or Capsule's, judged alone. */
export function lintTenant(tenant: KubeObject): Problem[] {
  return (isOwner(tenant) ? readTenantOwner : readTenant)(tenant).problems;
}

/** Lets a loader read Tenants from files. They all become one plugin. */
export function tenantFormat(settings: TenantSettings = {}): DocumentFormat {
  return {
    accepts: (object) =>
      (object.kind === "Tenant" || isOwner(object)) &&
      [TENANT_KIND.group, CAPSULE_TENANT_KIND.group].includes(kindOf(object).group),
    lint: ({ object }) => lintTenant(object),
    compile(documents, context) {
      const errors: string[] = [];
      const sources = new Map<string, string>();
      for (const { source, object } of documents) {
        for (const { severity, path, message } of lintTenant(object)) {
          if (severity === "error") errors.push(`${source}: ${path}: ${message}`);
          else context.notice(`${source}: ${message.includes(path) ? "" : `${path}: `}${message}`);
        }
        const name = object.metadata?.name;
        const key = JSON.stringify([object.kind, name]);
        const first = sources.get(key);
        if (first === undefined) sources.set(key, source);
        else if (name) errors.push(`${source}: metadata.name: the ${object.kind} "${name}" is in ${first} already`);
      }
      if (errors.length > 0) throw new InputError(errors.join("\n"));
      const objects = documents.map(({ object }) => object);
      const tenants = objects.filter((object) => !isOwner(object));
      return [tenantRules({ ...settings, tenants, tenantOwners: objects.filter(isOwner) })];
    },
  };
}
