// The values that a policy module imports from "pratique".
export { Capability } from "./capability.js";
export { K8sError } from "./k8s/error.js";
export { K8s } from "./k8s/k8s.js";
export { a, a as kind } from "./kind-names.generated.js";
export { GenericKind, RegisterKind } from "./kinds.js";
export { Log } from "./log.js";
export { metricsCollector } from "./metrics-collector.js";
export { MutateRequest, ValidateRequest } from "./requests.js";
export { sdk } from "./sdk-members.js";
