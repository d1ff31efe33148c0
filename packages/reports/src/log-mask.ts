import type { Mask } from "./secret-mask.js";

let current: Mask | undefined;

/** From now on, what policies log or print goes through this mask. */
export function setLogMask(mask: Mask): void {
  current = mask;
}

export function maskLog(text: string): string {
  return current ? current(text) : text;
}
