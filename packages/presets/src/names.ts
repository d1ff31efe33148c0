/** In an entry point of their own, so that a command line can offer them without loading the policies. */
export const PRESET_NAMES = [
  "recommended",
  "pod-security-baseline",
  "pod-security-restricted",
  "secure-defaults",
] as const;

export type PresetName = (typeof PRESET_NAMES)[number];
