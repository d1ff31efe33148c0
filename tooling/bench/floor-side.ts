import { checkAllowed } from "./action-checks.js";
import type { Side } from "./compare.js";
import { startFloor } from "./servers.js";
import type { Bench } from "./suite.js";

/** Starts the floor, as the side that others are held against on the run's review. */
export async function floorSide(bench: Bench): Promise<Side> {
  const server = await startFloor(bench);
  return { name: "The floor", server, review: bench.review, phase: "validate", check: checkAllowed };
}
