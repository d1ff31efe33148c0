export { clusterExceptions } from "./cluster-exceptions.js";
export { exceptionFormat } from "./format.js";
export { ExceptionIndex } from "./exception-index.js";
export { trackExpiry } from "./expiry-metric.js";
export { type CompiledException, type ExceptionOptions, expiryProblems, parseTime } from "./read.js";
export { type ExceptionKind, StoredExceptions } from "./stored-exceptions.js";
export { ExceptionReview } from "./exception-review.js";
export { ExceptionWriter } from "./exception-writer.js";
