export { createValidate, type Validate } from "./processor.js";
