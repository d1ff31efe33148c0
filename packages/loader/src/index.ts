export { parseDocuments, readDocuments, type ReadOptions } from "./documents.js";
export { type LoadedPolicies, type LoadOptions, loadPolicies } from "./policies.js";
