import type { CompiledModule } from "./compiler.js";

/**
 * What loads have read from disk or compiled. A load that is given it again gets the same policies, whatever has become
 * of the files, and starts no compiler. It is plain data, so it can be sent to another thread. Start with `new Map()`.
 */
export type Snapshot = Map<string, unknown>;

export async function remember<T>(snapshot: Snapshot | undefined, key: string, read: () => Promise<T>): Promise<T> {
  if (snapshot?.has(key)) return snapshot.get(key) as T;
  const value = await read();
  snapshot?.set(key, value);
  return value;
}

export function rememberSync<T>(snapshot: Snapshot | undefined, key: string, read: () => T): T {
  if (snapshot?.has(key)) return snapshot.get(key) as T;
  const value = read();
  snapshot?.set(key, value);
  return value;
}

/** What a load has made of a file, by its real path. Undefined for one that is not code. */
export function compiledModuleIn(snapshot: Snapshot, file: string): CompiledModule | undefined {
  return snapshot.get(`module ${file}`) as CompiledModule | undefined;
}
