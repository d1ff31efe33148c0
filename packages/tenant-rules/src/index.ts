export { TENANT_DEFINITION } from "./definitions.js";
export { lintTenant, tenantFormat } from "./format.js";
export { TENANT_KIND, TENANT_LABEL } from "./names.js";
export type { TenantOptions, TenantSettings } from "./options.js";
export type { Subject } from "./people.js";
export { tenantRules } from "./plugin.js";
export type { Tenant, TenantSpec, TenantStatus } from "./schema/tenant.js";
