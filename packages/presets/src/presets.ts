import { didYouMean, getOwn, InputError, type Plugin } from "@pratique/core";
import { PRESET_NAMES, type PresetName } from "./names.js";
import { podSecurityBaseline, podSecurityRestricted } from "./pod-security.js";
import { recommended } from "./recommended/index.js";
import { secureDefaults } from "./secure-defaults.js";

const PRESETS: Record<PresetName, (() => Plugin)[]> = {
  recommended: [recommended],
  "pod-security-baseline": [podSecurityBaseline],
  "pod-security-restricted": [podSecurityBaseline, podSecurityRestricted],
  "secure-defaults": [secureDefaults],
};

/** The plugins of the named presets. One that two presets share is given once. */
export function presetPlugins(names: readonly string[]): Plugin[] {
  const factories = names.flatMap((name) => {
    const preset = getOwn(PRESETS, name);
    if (preset) return preset;
    const hint = didYouMean(name, PRESET_NAMES) || `; the presets are ${PRESET_NAMES.join(", ")}`;
    throw new InputError(`there is no preset "${name}"${hint}`);
  });
  return [...new Set(factories)].map((create) => create());
}
