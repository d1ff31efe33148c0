import { type DocumentFormat, InputError, kindOf, type KubeObject, type Problem } from "@pratique/core";
import { CAPSULE_TENANT_KIND, TENANT_KIND } from "./names.js";
import type { TenantSettings } from "./options.js";
import { tenantRules } from "./plugin.js";
import { readTenant } from "./schema/tenant.js";

/** What is wrong with a Tenant, ours or Capsule's, judged alone. */
export function lintTenant(tenant: KubeObject): Problem[] {
  return readTenant(tenant).problems;
}

/** Lets a loader read Tenants from files. They all become one plugin. */
export function tenantFormat(settings: TenantSettings = {}): DocumentFormat {
  return {
    accepts: (object) =>
      object.kind === "Tenant" && [TENANT_KIND.group, CAPSULE_TENANT_KIND.group].includes(kindOf(object).group),
    lint: ({ object }) => lintTenant(object),
    compile(documents, context) {
      const errors: string[] = [];
      const sources = new Map<string | undefined, string>();
      for (const { source, object } of documents) {
        for (const { severity, path, message } of lintTenant(object)) {
          if (severity === "error") errors.push(`${source}: ${path}: ${message}`);
          else context.notice(`${source}: ${message.includes(path) ? "" : `${path}: `}${message}`);
        }
        const name = object.metadata?.name;
        const first = sources.get(name);
        if (first === undefined) sources.set(name, source);
        else if (name) errors.push(`${source}: metadata.name: the Tenant "${name}" is in ${first} already`);
      }
      if (errors.length > 0) throw new InputError(errors.join("\n"));
      return [tenantRules({ ...settings, tenants: documents.map(({ object }) => object) })];
    },
  };
}
