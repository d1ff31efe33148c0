/** Input that Pratique cannot use. Its message is for the user, who needs no stack trace. */
export class InputError extends Error {
  override readonly name: string = "InputError";
}

/** An `InputError` in one field of a document. Whoever read the document adds the file and line. */
export class FieldError extends InputError {
  override readonly name: string = "FieldError";

  constructor(
    /** Spelled as the API server spells it: `spec.validations[0].expression`. `""` is the whole document. */
    readonly field: string,
    readonly reason: string,
  ) {
    super(field === "" ? `the document ${reason}` : `${field}: ${reason}`);
  }
}

/** The words in whatever was thrown, which need not be an `Error`. Never throws. */
export function messageOf(thrown: unknown): string {
  try {
    if (typeof thrown !== "object" || thrown === null) return String(thrown);
    if ("message" in thrown && typeof thrown.message === "string" && thrown.message !== "") return thrown.message;
    return thrown instanceof Error ? thrown.name : JSON.stringify(thrown);
  } catch {
    return "an error that cannot be printed";
  }
}

/** Where an error was made: the first frames of its stack, with none of its message. */
export function framesOf(error: unknown): string[] | undefined {
  if (!(error instanceof Error)) return undefined;
  const trace = error.stack?.split("\n").slice(messageOf(error).split("\n").length);
  // The stack keeps the message that the error was made with, which may have had more lines.
  const frames = trace?.filter((line) => line.startsWith("    at "));
  return frames?.slice(0, 3).map((frame) => frame.trim());
}

/** Runs `work`, and puts `source`, such as a file and line, in front of any `InputError` that it throws. */
export function within<T>(source: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw cause instanceof InputError ? new InputError(`${source}: ${cause.message}`, { cause }) : cause;
  }
}
