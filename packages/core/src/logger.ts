interface LogMethod {
  (fields: object, message?: string): void;
  (message: string): void;
}

/** The part of a pino logger that Pratique uses. */
export interface Logger {
  trace: LogMethod;
  debug: LogMethod;
  info: LogMethod;
  warn: LogMethod;
  error: LogMethod;
  fatal: LogMethod;
  /** Lets a caller spare building the fields of a line that would be dropped. */
  isLevelEnabled?(level: string): boolean;
  child(bindings: Record<string, unknown>): Logger;
}

const discard = (): void => undefined;

export const silentLogger: Logger = {
  trace: discard,
  debug: discard,
  info: discard,
  warn: discard,
  error: discard,
  fatal: discard,
  child: () => silentLogger,
};
