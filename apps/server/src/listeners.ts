import {
  startMetricsServer,
  startWebhookServer,
  type WebhookServer,
  type WebhookServerOptions,
} from "@pratique/webhook";
import type { SecureServing } from "./secure-serving.js";
import type { Teardown } from "./teardown.js";

interface ListenOptions extends Pick<
  WebhookServerOptions,
  "host" | "port" | "log" | "registry" | "admitter" | "isReady" | "mode"
> {
  secureServing: SecureServing;
  metricsPort?: number;
}

/** Opens the webhook's port, and that of the metrics if there is one. */
export async function listen(
  { host, port, metricsPort, log, registry, admitter, isReady, mode, secureServing }: ListenOptions,
  teardown: Teardown,
): Promise<{ webhook: WebhookServer; metricsPort?: number }> {
  const { keyPair, clientCa, registration } = secureServing;
  const callers: Partial<WebhookServerOptions> = {
    clientCa,
    pathTokens: registration && (() => registration.tokens),
    mayLackTokens: registration && (() => registration.mayLackTokens()),
    onFailedCall: () => registration?.noteFailedCall(),
  };
  const webhook = await startWebhookServer({ ...callers, host, port, log, registry, keyPair, admitter, isReady, mode });
  secureServing.serveWith((next) => webhook.setKeyPair(next));
  teardown.add(() => webhook.close());
  if (metricsPort === undefined) return { webhook };

  const scraped = await startMetricsServer({ host, port: metricsPort, log, registry: webhook.registry });
  teardown.add(() => scraped.close());
  return { webhook, metricsPort: scraped.port };
}
