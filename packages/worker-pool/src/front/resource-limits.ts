import { totalmem } from "node:os";
import type { ResourceLimits } from "node:worker_threads";

const DEFAULT_HEAP_MB = 1024;

/** A thread that runs away must meet its own limit before the container meets the one that ends them all. */
export function resourceLimitsFor(containerBytes: number | undefined): ResourceLimits {
  const isLimited = containerBytes !== undefined && containerBytes > 0 && containerBytes < totalmem();
  return {
    maxOldGenerationSizeMb: isLimited ? Math.floor(containerBytes / 2 / 2 ** 20) : DEFAULT_HEAP_MB,
    // Half of what Node would give. Less slows a dense body by a third, and more shows in resident memory.
    maxYoungGenerationSizeMb: 24,
  };
}
