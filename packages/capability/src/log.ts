import { type Host, type Logger, silentLogger } from "@pratique/core";
import { currentCapability } from "./current-capability.js";
import { likelyHost } from "./default-host.js";

/** As pino's: fields or an error, a message, and the values for its `%s` and the like. */
type LogMethod = (fieldsOrMessage: unknown, ...rest: unknown[]) => void;
type Level = Exclude<keyof Logger, "child" | "isLevelEnabled">;

/** What policy files use of a pino logger. */
interface PolicyLogger extends Record<Level | "silent", LogMethod> {
  /** The server's. Setting it has no effect. */
  level: string;
  isLevelEnabled(level: string): boolean;
  bindings(): Record<string, unknown>;
  flush(done?: () => void): void;
  child(bindings: Record<string, unknown>, options?: object): PolicyLogger;
}

/** A host's logger need not be pino's, so it may lack the further members. */
function forward(current: () => Logger): PolicyLogger {
  const pino = (): Partial<PolicyLogger> => current() as Partial<PolicyLogger>;
  const at =
    (name: Level): LogMethod =>
    (...args) =>
      pino()[name]?.(...args);
  return {
    trace: at("trace"),
    debug: at("debug"),
    info: at("info"),
    warn: at("warn"),
    error: at("error"),
    fatal: at("fatal"),
    silent: () => undefined,
    get level() {
      return pino().level ?? "trace";
    },
    set level(_ignored) {
      // It is the operator's to choose.
    },
    isLevelEnabled: (level) => pino().isLevelEnabled?.(level) ?? true,
    bindings: () => pino().bindings?.() ?? {},
    flush: (done) => (pino().flush ? pino().flush?.(done) : done?.()),
    child: (bindings, options) => forward(() => pino().child?.(bindings, options) ?? silentLogger),
  };
}

/** `outsideAction` is asked when no capability is calling. */
export function createLog(outsideAction: () => Host | undefined): PolicyLogger {
  return forward(() => (currentCapability()?.host ?? outsideAction())?.log ?? silentLogger);
}

/** The server's logger, for code outside an action. */
export const Log: PolicyLogger = createLog(likelyHost);
