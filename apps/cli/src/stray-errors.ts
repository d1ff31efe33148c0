import { type Logger, messageOf } from "@pratique/core";

/** An error in a timer or a promise that a policy left behind belongs to no request, and must not end the process. */
export function containStrayErrors(log: Logger): void {
  process.on("uncaughtException", (error) => log.error({ reason: messageOf(error) }, "an error that nothing caught"));
}
