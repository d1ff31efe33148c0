export { type Reply, type ReviewCall, Reviewer, type ReviewerOptions } from "./reviewer.js";
