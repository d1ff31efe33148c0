import { channel, subscribe, unsubscribe } from "node:diagnostics_channel";
import type { PluginSource } from "./plugin.js";

// A channel is found by its name, so this works across copies of this package, and holds nothing if no one listens.
const CHANNEL = "pratique:declaration";

/** Tells the loader of plugins that a policy file does not export. */
export function declarePlugins(source: PluginSource): void {
  channel(CHANNEL).publish(source);
}

/** Runs `load`, and gives what was declared meanwhile. */
export async function collectDeclared<T>(load: () => Promise<T>): Promise<[loaded: T, declared: PluginSource[]]> {
  const declared: PluginSource[] = [];
  const listener = (source: unknown): void => void declared.push(source as PluginSource);
  subscribe(CHANNEL, listener);
  try {
    return [await load(), declared];
  } finally {
    unsubscribe(CHANNEL, listener);
  }
}
