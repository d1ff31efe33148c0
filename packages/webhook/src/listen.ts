import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";
import { InputError, messageOf } from "@pratique/core";

/** Resolves to the port, which the system chooses if `port` is 0. */
export async function listen(server: Server, host: string, port: number): Promise<number> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    throw new InputError(`cannot listen on ${host}, port ${port}: ${messageOf(cause)}`, { cause });
  }
  return (server.address() as AddressInfo).port;
}
