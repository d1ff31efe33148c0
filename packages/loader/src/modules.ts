import { isRecord, type Plugin, type PluginSource } from "@pratique/core";

const MODULE_FILE = /\.[cm]?[jt]s$/;
const NOT_A_POLICY = /\.(d|test|spec|config)\.[cm]?[jt]s$/;

export const isModule = (name: string): boolean => MODULE_FILE.test(name);
export const isPolicyModule = (name: string): boolean => isModule(name) && !NOT_A_POLICY.test(name);

/** Most likely a tool's settings, which must not be run. It could be a policy, so the user is told. */
export const isConfigModule = (name: string): boolean => /\.config\.[cm]?[jt]s$/.test(name);

/** The capabilities and plugins that a module exports, alone or in a list. */
export function policyExports(exported: unknown): (Plugin | PluginSource)[] {
  const values: unknown[] = isPolicyExport(exported) ? [exported] : Object.values(exported ?? {});
  return values.flat().filter(isPolicyExport);
}

/** By shape, since a module can have its own copy of the classes. */
function isPolicyExport(value: unknown): value is Plugin | PluginSource {
  if (!isRecord(value)) return false;
  return (
    typeof value.toPlugins === "function" ||
    ["mutators", "validators", "controllers"].some((key) => key in value) ||
    (typeof value.name === "string" && typeof value.start === "function")
  );
}
