export { clusterExceptions } from "./cluster-exceptions.js";
export { exceptionFormat } from "./format.js";
export type { ExceptionOptions } from "./read.js";
