export { findDecodingProblems } from "./decoding.js";
export { validateObject } from "./validate-object.js";
