import { type Logger, silentLogger } from "@pratique/core";

let target: Logger = silentLogger;

/** Gives `Log` somewhere to write. A capability does this when it starts, with its host's logger. */
export function directLogTo(logger: Logger): void {
  target = logger;
}

function forward(current: () => Logger): Logger {
  const level =
    (name: Exclude<keyof Logger, "child">) =>
    (...args: unknown[]): void =>
      current()[name](...(args as [string]));
  return {
    trace: level("trace"),
    debug: level("debug"),
    info: level("info"),
    warn: level("warn"),
    error: level("error"),
    fatal: level("fatal"),
    child: (bindings) => forward(() => current().child(bindings)),
  };
}

/** The server's logger, for code outside an action. */
export const Log: Logger = forward(() => target);
