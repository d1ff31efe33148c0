export {
  type Checker,
  type CheckerOptions,
  type CostedLint,
  createChecker,
  type Evaluated,
  evaluateExpression,
  type ExpressionOptions,
  type FormatOptions,
  lintDocument,
  lintWithCosts,
  type Packed,
  packPolicies,
  type PolicyOptions,
} from "@pratique/offline";
export { connectCluster, type ConnectOptions } from "./connect-cluster.js";
export type { ClusterAccess } from "./live.js";
export { readCluster } from "./read-cluster.js";
export { removeInstallation } from "./removal.js";
export { scanCluster, type ScanOptions } from "./scan.js";
export { type Server, type ServerOptions, startServer } from "./server.js";
export { withClient } from "./with-client.js";
