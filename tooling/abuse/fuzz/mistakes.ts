import { register } from "node:module";

/** Where throwing is the only way in which JavaScript answers a question that we mean to ask. */
const QUESTIONS = /^Do not know how to serialize a BigInt|^Invalid time zone/;

/**
 * Sees what the packages catch, so that a mistake which is turned into a message is found too. Call it before they
 * are imported. The function that it gives returns the first mistake since it was last called.
 */
export async function watchForMistakes(): Promise<() => string | undefined> {
  let first: string | undefined;
  const take = (): string | undefined => {
    const mistake = first;
    first = undefined;
    return mistake;
  };
  Reflect.set(globalThis, "onCaught", (error: unknown) => {
    const isMistake = error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError;
    if (isMistake && !QUESTIONS.test(error.message)) first ??= error.stack?.split(/\n\s*/, 3).join(" ");
  });
  register("./catch-hook.js", import.meta.url);

  const { stringifyJson } = await import("@pratique/core");
  const circle: unknown[] = [];
  circle.push(circle);
  try {
    stringifyJson(circle);
  } catch {
    if (take()) return take;
  }
  throw new Error("the hook does not see what the packages catch");
}
