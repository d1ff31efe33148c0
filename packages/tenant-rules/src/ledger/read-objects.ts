import type { Clock, KubeClient, KubeObject } from "@pratique/core";
import type { Discovery } from "../discovery.js";
import type { ObjectClaim } from "./attempt.js";

const AT_ONCE = 16;

interface Reader {
  client: Pick<KubeClient, "get">;
  discovery: Pick<Discovery, "resourceNamed">;
  clock: Clock;
  signal: AbortSignal;
}

interface Read {
  object?: KubeObject;
  tookMs: number;
}

/** Each claim's object, by a live read. */
export async function readObjectsOf(claims: readonly ObjectClaim[], reader: Reader): Promise<Read[]> {
  const { client, discovery, clock, signal } = reader;
  const read = async ({ resource, namespace, name }: ObjectClaim): Promise<Read> => {
    const kind = await discovery.resourceNamed(resource);
    const sentAt = clock.now();
    const object = kind && (await client.get({ kind, namespace, name }, { signal }));
    return { object, tookMs: clock.now() - sentAt };
  };
  const objects: Read[] = [];
  for (let i = 0; i < claims.length; i += AT_ONCE)
    objects.push(...(await Promise.all(claims.slice(i, i + AT_ONCE).map(read))));
  return objects;
}
