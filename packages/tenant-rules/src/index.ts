export { lintTenant, tenantFormat } from "./format.js";
export { TENANT_LABEL } from "./names.js";
export type { TenantOptions, TenantSettings } from "./options.js";
export { tenantRules } from "./plugin.js";
export type { Tenant, TenantSpec, TenantStatus } from "./schema/tenant.js";
