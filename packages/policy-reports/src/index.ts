export { policyReports, type PolicyReportsOptions } from "./plugin.js";
