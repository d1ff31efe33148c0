export { clusterExceptions } from "./cluster-exceptions.js";
export { exceptionFormat } from "./format.js";
export type { ExceptionOptions } from "./read.js";
export { type ExceptionProblem, ExceptionReview } from "./exception-review.js";
export { ExceptionWriter } from "./exception-writer.js";
export type { ScannedOutcome } from "./scanned.js";
