export type { Mutation } from "./mutation.js";
export { diff } from "./patch.js";
export { createMutate, type Mutate, type MutateOptions } from "./processor.js";
