import { ErrorValue, type ValueOrError } from "@pratique/cel";
import {
  apiVersionOf,
  type GroupVersionKind,
  type GroupVersionResource,
  isRecord,
  type KubeObject,
} from "@pratique/core";
import { convertAutoscaler, convertEvent, matchedResource } from "@pratique/matcher";
import { applyDefaultsKeepingNewFields } from "@pratique/schema/fields";
import type { CelPolicy } from "../model.js";
import type { Definitions } from "./definitions.js";
import { asValue } from "./inputs.js";
import type { Lookups } from "./lookups.js";

type Convert = (object: KubeObject) => KubeObject;

/** Under `matchPolicy: Equivalent`, a policy sees an object in the version that its rule names. */
export interface View {
  kind: GroupVersionKind;
  resource: GroupVersionResource;
  /** What cannot be converted faithfully is an error, so that only the expressions that depend on it fail. */
  read: (object: KubeObject) => ValueOrError;
  /** To the policy's version and back, if that loses nothing. */
  roundTrip?: { there: Convert; back: Convert };
  /** The error, where there can be one. */
  limitation?: string;
}

const UNCHANGED = { there: (object: KubeObject) => object, back: (object: KubeObject) => object };

/** The two groups of Events differ in what they write when a field is empty. */
const toOtherEvent: Convert = (event) => applyDefaultsKeepingNewFields(convertEvent(event));

export function viewFor(
  { constraints }: Pick<CelPolicy, "constraints">,
  definitions: Definitions,
  lookups: Lookups,
): View {
  const { request, cluster } = lookups;
  const from = request.kind;
  const hasOneVersion =
    cluster.equivalentsOf(request.resource).length <= 1 &&
    isSameApi(request.resource, request.requestResource ?? request.resource);
  const resource = hasOneVersion ? request.resource : matchedResource(constraints, request, cluster);
  // The kind of a subresource such as `scale` is the same in every version.
  if (isSameApi(resource, request.resource) || !isSameApi(from, request.resource)) {
    return { kind: from, resource, read: asValue, roundTrip: UNCHANGED };
  }

  const kind = { group: resource.group, version: resource.version, kind: from.kind };
  const lossless = (there: Convert, back: Convert): View => ({
    kind,
    resource,
    read: (object) => asValue(there(object)),
    roundTrip: { there, back },
  });
  if (from.kind === "Event" && from.group !== kind.group) return lossless(toOtherEvent, toOtherEvent);

  const [given, wanted] = [apiVersionOf(from), apiVersionOf(kind)];
  const limitation = `cannot convert this ${from.kind} from ${given} to ${wanted}; add ${from.version} to the policy's apiVersions`;
  const unknown = new ErrorValue(limitation);
  if (from.group === "autoscaling") {
    return { kind, resource, limitation, read: (object) => asValue(convertAutoscaler(object, wanted)) };
  }
  if (differsByNameAlone(definitions.find(resource, lookups))) {
    const named =
      (apiVersion: string): Convert =>
      (object) => ({ ...object, apiVersion });
    return lossless(named(wanted), named(given));
  }
  return { kind, resource, limitation, read: () => unknown };
}

function isSameApi(a: { group: string; version: string }, b: { group: string; version: string }): boolean {
  return a.version === b.version && a.group === b.group;
}

function differsByNameAlone(definition: KubeObject | undefined): boolean {
  if (!isRecord(definition?.spec)) return false;
  const { conversion } = definition.spec;
  return !isRecord(conversion) || conversion.strategy !== "Webhook";
}
