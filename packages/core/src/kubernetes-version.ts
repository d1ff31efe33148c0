/** The Kubernetes that the built-in kinds, their fields and their rules are taken from. */
export const BUILT_IN_VERSION = "1.34";

const minorOf = (version: string): number => Number(version.split(".")[1]);

/** How many minor releases a version, such as `1.36` or `v1.29.4`, is after `BUILT_IN_VERSION`. Negative if it is before. */
export function releasesAfterBuiltIn(version = BUILT_IN_VERSION): number {
  return minorOf(version) - minorOf(BUILT_IN_VERSION);
}
