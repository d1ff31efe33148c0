export type { Evaluators, PendingReview } from "./evaluators.js";
export { type AdmissionHandler, type AdmissionHandlerOptions, createAdmissionHandler } from "./handler.js";
export { type MetricsServer, type MetricsServerOptions, startMetricsServer } from "./metrics-server.js";
export { prometheusMetrics } from "./prometheus.js";
export { type DrainOptions, startWebhookServer, type WebhookServer, type WebhookServerOptions } from "./server.js";
