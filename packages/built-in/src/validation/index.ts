export { findDecodingProblems } from "./decoding.js";
export { validateDecoded, validateObject } from "./validate-object.js";
