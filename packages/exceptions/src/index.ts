export { clusterExceptions } from "./cluster-exceptions.js";
export { exceptionFormat } from "./format.js";
export type { ExceptionOptions } from "./read.js";
export { ExceptionReview } from "./exception-review.js";
export { ExceptionWriter } from "./exception-writer.js";
