import { framesOf, type Logger } from "@pratique/core";

/**
 * An error in a timer or a promise that a policy left behind belongs to no request, and must not end the process.
 * Nothing tells whether its message quotes a Secret, so the log gets only its type and place.
 */
export function containStrayErrors(log: Logger): void {
  process.on("uncaughtException", (error: unknown) => {
    const { name = typeof error, code } = (error instanceof Error ? error : {}) as Partial<NodeJS.ErrnoException>;
    log.error({ reason: name, code, at: framesOf(error) }, "an error that nothing caught");
  });
}
