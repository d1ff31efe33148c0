import { isKubernetesController } from "@pratique/core";

const USER_INFO = Buffer.from('"userInfo":');
const NAMESPACE = Buffer.from('"namespace":');
/** A longer name is told apart by its beginning. */
const NAME_BYTES = 320;

/**
 * Who a review is from: its user or, for Kubernetes' own controllers, the namespace that they act in. It is read from the
 * bytes. The API server writes both before the object, and a quote within a string is escaped, so no object can pose as them.
 */
export function callerOf(chunks: readonly Buffer[]): string {
  const username = find(chunks, USER_INFO, /"username":\s*"((?:[^"\\]|\\.)*)/);
  if (!isKubernetesController({ username })) return `user ${username}`;
  return `namespace ${find(chunks, NAMESPACE, /^\s*"([^"\\]*)/)}`;
}

/** Whoever has a namespace can make any number of service accounts in it, so they stand for that namespace. */
export function ownerOf(caller: string): string {
  return caller.replace(/^user system:serviceaccount:([^:]*):.*/s, "namespace $1");
}

/** One person can act as many namespaces, service accounts and nodes, but not as many other users. */
export function isPerson(caller: string): boolean {
  return caller.startsWith("user ") && !caller.startsWith("user system:");
}

/** What `value` captures after the first `key`. */
function find(chunks: readonly Buffer[], key: Buffer, value: RegExp): string {
  let bytes = chunks[0] ?? Buffer.alloc(0);
  let at = bytes.indexOf(key);
  if (chunks.length > 1 && (at === -1 || at + key.length + NAME_BYTES > bytes.length)) {
    const size = chunks.reduce((sum, { length }) => sum + length, 0);
    bytes = Buffer.concat(chunks, Math.min(size, 256 * 1024));
    at = bytes.indexOf(key);
  }
  if (at === -1) return "";
  return value.exec(bytes.toString("latin1", at + key.length, at + key.length + NAME_BYTES))?.[1] ?? "";
}
