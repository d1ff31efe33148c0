export type { Mutation } from "./mutation.js";
export { createMutate, type Mutate, type MutateOptions } from "./processor.js";
