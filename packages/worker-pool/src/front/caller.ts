import { isKubernetesController } from "@pratique/core";

const USER_INFO = { key: '"userInfo":', value: /"username":\s*"((?:[^"\\]|\\.)*)/ };
const NAMESPACE = { key: '"namespace":', value: /^\s*"([^"\\]*)/ };
/** Where both nearly always are, and how far they are looked for. */
const HEAD_BYTES = { usual: 1024, most: 256 * 1024 };
/** A longer name is told apart by its beginning. */
const NAME_BYTES = 320;

/**
 * Who a review is from: its user or, for Kubernetes' own controllers, the namespace that they act in. It is read from the
 * bytes. The API server writes both before the object, and a quote within a string is escaped, so no object can pose as them.
 */
export function callerOf(chunks: readonly Buffer[]): string {
  const head = chunks[0]?.toString("latin1", 0, HEAD_BYTES.usual) ?? "";
  const username = find(head, chunks, USER_INFO);
  if (!isKubernetesController({ username })) return `user ${username}`;
  return `namespace ${find(head, chunks, NAMESPACE)}`;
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
function find(head: string, chunks: readonly Buffer[], { key, value }: typeof USER_INFO): string {
  const length = key.length + NAME_BYTES;
  let at = head.indexOf(key);
  if (at !== -1 && at + length <= head.length) return value.exec(head.slice(at + key.length, at + length))?.[1] ?? "";
  const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  const bytes = Buffer.concat(chunks, Math.min(size, HEAD_BYTES.most));
  at = bytes.indexOf(key);
  return at === -1 ? "" : (value.exec(bytes.toString("latin1", at + key.length, at + length))?.[1] ?? "");
}
