export { type PendingSet, WorkerPool, type WorkerPoolOptions } from "./pool.js";
