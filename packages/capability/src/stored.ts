// What capabilities keep in a cluster, for a tool that moves data there.
export { FINALIZED_BY, PEPR_FINALIZER } from "./controllers/finalizing.js";
export { type Progress, readProgress } from "./controllers/schedules.js";
export { MIGRATED_MANAGER, PEPR_MANAGER } from "./k8s/field-manager.js";
export type { ManagedFieldsEntry } from "./k8s/managed-fields.js";
export { STORE_DEFINITION, STORE_KIND, storeName, type StoreObject } from "./store/resource.js";
