export { PRESET_NAMES, type PresetName } from "./names.js";
export { podSecurityBaseline, podSecurityRestricted } from "./pod-security.js";
export { presetPlugins } from "./presets.js";
export { recommended } from "./recommended/index.js";
export { secureDefaults } from "./secure-defaults.js";
