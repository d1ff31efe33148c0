/** A fault at a line of a module that did not get to run, so that no stack trace shows the place. */
export class SourceError extends Error {
  override readonly name = "SourceError";

  constructor(
    readonly file: string,
    readonly line: number,
    readonly reason: string,
  ) {
    super(`${file}:${line}: ${reason}`);
  }
}
