/**
 * V8 optimizes a function as soon as it is warm, which suits a server. A command that ends in a second or two spends up to
 * a third of its CPU on that, and gains little. These flags decide only when code is optimized. They go by V8's
 * version, as it prints an error for a flag that it does not know: Node 20, 22 and 24.
 */
const THRESHOLDS: Partial<Record<string, { usual: string; late: string }>> = {
  "11.3": {
    usual: "--ticks-before-optimization=3 --max-bytecode-size-for-early-opt=81",
    late: "--ticks-before-optimization=100 --max-bytecode-size-for-early-opt=0",
  },
  "12.4": { usual: "--invocation-count-for-turbofan=3000", late: "--invocation-count-for-turbofan=100000" },
  "13.6": {
    usual: "--invocation-count-for-turbofan=3000 --invocation-count-for-maglev=400",
    late: "--invocation-count-for-turbofan=100000 --invocation-count-for-maglev=10000",
  },
};

/** From this many objects on, it pays to optimize the whole pipeline, though not to inline. */
const MANY_OBJECTS = 1000;

export function optimizeLate(): void {
  setFlags(thresholds()?.late);
}

/** For a command that has found out how much it has to do. */
export function optimizeFor(objectCount: number): void {
  if (objectCount >= MANY_OBJECTS) setFlags(`${thresholds()?.usual ?? ""} --no-turbo-inlining`);
}

export function thresholds(): (typeof THRESHOLDS)[string] {
  return THRESHOLDS[process.versions.v8.split(".", 2).join(".")];
}

function setFlags(flags: string | undefined): void {
  // An import would load every lazy part of the module too.
  if (flags) process.getBuiltinModule("node:v8").setFlagsFromString(flags);
}
