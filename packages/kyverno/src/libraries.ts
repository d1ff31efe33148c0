import type { FunctionLibrary } from "./environment.js";

/** Kyverno's functions. A library is imported only for a document whose text has a match for its pattern. */
export const LIBRARIES: readonly (readonly [RegExp, () => Promise<FunctionLibrary>])[] = [];
