import type { Host, PolicyException } from "@pratique/core";

const EXPIRY = {
  name: "exception_expiry_seconds",
  help: "Time until an exception expires, which is negative once it has",
  labelNames: ["exception", "source"],
};

/** Returns a function that removes the series. */
export function trackExpiry(
  { name, expiresAt }: PolicyException,
  source: "file" | "cluster",
  { metrics, clock }: Host,
): () => void {
  if (expiresAt === undefined) return () => undefined;
  return metrics.gauge(EXPIRY).track(() => (expiresAt - clock.now()) / 1000, { exception: name, source });
}
