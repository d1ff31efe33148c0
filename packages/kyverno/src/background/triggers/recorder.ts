import type { Definitions } from "@pratique/cel-policy";
import {
  addressOf,
  type AdmissionRequest,
  type Context,
  type Host,
  isKubeError,
  listOf,
  messageOf,
  type Plugin,
  recordOf,
  type Reservation,
  type Validator,
} from "@pratique/core";
import { fieldsOf, type Policy } from "../../policy.js";
import { withScope } from "../../scope.js";
import { recordFor, triggerNeed } from "./record.js";
import { recordedRules } from "./routes.js";
import { parentOf } from "./subresources.js";

/** `kubectl drain --dry-run=server` says so in the Eviction alone, and the request then does not. */
function isDryEviction({ subResource, object }: AdmissionRequest): boolean {
  return subResource === "eviction" && listOf(recordOf(object?.deleteOptions).dryRun).length > 0;
}

/**
 * Stores a PolicyTrigger for each request that the leader cannot learn of from a watch. It does so as a reservation,
 * which is made only once every policy has passed, and never on a dry run. Undefined if there are no such requests.
 */
export function recorderFor(
  policy: Policy,
  definitions: Definitions,
): Pick<Plugin, "needs" | "validators" | "start"> | undefined {
  const resourceRules = recordedRules(policy);
  if (resourceRules.length === 0) return undefined;
  const readsOldObject = [...policy.compiler.programs.values()].some(({ source }) => source.includes("oldObject"));
  let host: Host | undefined;

  async function record(request: AdmissionRequest, context: Context): Promise<Reservation | undefined> {
    const client = host?.connection?.client;
    if (!host || !client || request.namespace === host.namespace || isDryEviction(request)) return undefined;
    // The leader reports a condition that fails.
    if (
      (await withScope(policy, { request, context, definitions }, (scope) => scope.test(policy.conditions))) === false
    )
      return undefined;
    const isStored =
      !request.subResource || (await context.cluster.resourceOf(request.kind))?.resource === request.resource.resource;
    const parent = isStored ? undefined : await parentOf(request, client, context.signal);
    if (parent === "futile") return undefined;
    const made = recordFor(
      request,
      { policy: policy.id, isStored, parent, readsOldObject },
      { ...host, now: host.clock.now() },
    );
    if (!made) return undefined;
    await client.create(made, { signal: context.signal }).catch((error: unknown) => {
      if (!isKubeError(error, "AlreadyExists")) throw error;
    });
    return { release: () => client.delete(addressOf(made)).then(() => undefined) };
  }

  const validator: Validator = {
    ...fieldsOf(policy, { ...policy.constraints, resourceRules }),
    id: `${policy.id}/trigger`,
    // It never denies.
    mode: "audit",
    onError: "ignore",
    readsOnly: true,
    reservesIdempotently: true,
    validate: (_, context) => (context.skip?.("it works in the background"), []),
    reserve: (request, context) =>
      record(request, context).catch((error: unknown) => {
        context.log.error(
          { uid: request.uid, policy: policy.id, reason: messageOf(error) },
          "could not record a trigger",
        );
        return { findings: [{ action: "warn", message: `it will not act on this request: ${messageOf(error)}` }] };
      }),
  };
  return { needs: [triggerNeed()], validators: [validator], start: (given) => void (host = given) };
}
