import {
  type ApiResource,
  builtInResources,
  type ClusterNeed,
  type KindRule,
  type KubeObject,
  type Match,
  type Phase,
  type Plugin,
  resourcesDefinedBy,
  type WorkloadMode,
} from "@pratique/core";
import {
  deriveVersionedScopes,
  deriveWebhookScopes,
  deriveWorkloadScopes,
  podMatchesOf,
  type WebhookScope,
} from "@pratique/matcher";
import { distinct } from "./distinct.js";

/** What a set of policies asks of the webhook configurations. */
export interface WebhookNeeds extends Record<Phase, WebhookScope[]> {
  /** The CustomResourceDefinitions that a replica installs as it starts. */
  definitions: string[];
  /** The webhooks for a replica that can take one call for each version. The two other lists are for one call in all. */
  byVersion?: Record<Phase, WebhookScope[]>;
  /** The webhook for workloads, if some policy concerns their Pods. */
  workloads?: WebhookScope[];
}

/** What a replica tells the leader, in an annotation of its own Lease. */
export interface ReplicaStatus extends WebhookNeeds {
  excludedNamespaces: string[];
  isReady: boolean;
  /** The fingerprint of the credentials that it serves with. */
  credentials?: string;
  serverName: string;
  /** The CA bundle of a certificate that it brings itself. */
  ca?: string;
}

/** A later format must get a key of its own and be written beside this one, so that an older leader can still read it. */
export const STATUS_KEY = "pratique.dev/announcement.v1";

/** On a replica's Lease, it tells the replica to stop registering. */
export const DISMISSED_KEY = "pratique.dev/dismissed";

export function webhookNeedsOf(
  plugins: readonly Plugin[],
  discovered: readonly ApiResource[],
  mode?: WorkloadMode,
): WebhookNeeds {
  const definitions = definitionsOf(plugins.flatMap(({ needs = [] }) => needs));
  const resources = [...discovered, ...definitions.flatMap(resourcesDefinedBy)];
  const [mutate, validate] = [matchesOf(plugins, "mutators"), matchesOf(plugins, "validators")];
  // An older leader would register these without their condition, and so for every status that a kubelet writes.
  const inOneCall = (matches: Match[]): WebhookScope[] =>
    deriveWebhookScopes(matches, resources).filter(({ onlyRelabeling }) => !onlyRelabeling);
  return {
    mutate: inOneCall(mutate),
    validate: inOneCall(validate),
    byVersion: {
      mutate: deriveVersionedScopes(mutate, resources),
      validate: deriveVersionedScopes(validate, resources),
    },
    workloads: mode === "off" ? [] : deriveWorkloadScopes(podMatchesOf(plugins)),
    definitions: distinct(definitions.flatMap(({ metadata }) => metadata?.name ?? [])),
  };
}

/** The API groups of the kinds that policies name, and whose plurals are not known. */
export function groupsToDiscover(plugins: readonly Plugin[], discovered: readonly ApiResource[]): string[] {
  const known = [...builtInResources, ...discovered];
  const isUnknown = ({ group, kind }: KindRule): boolean =>
    kind !== undefined && !known.some((resource) => resource.group === group && resource.kind === kind);
  const matches = [...matchesOf(plugins, "mutators"), ...matchesOf(plugins, "validators")];
  return distinct(matches.flatMap(({ kindRule }) => (kindRule && isUnknown(kindRule) ? (kindRule.group ?? []) : [])));
}

/** The webhooks that serve for every one of the lists. */
export function unionOf(lists: readonly WebhookScope[][]): WebhookScope[] {
  const [first = [], ...others] = new Map(lists.map((scopes) => [JSON.stringify(scopes), scopes])).values();
  return others.length === 0 ? first : deriveWebhookScopes([first, ...others].flat());
}

/** Each once, though several needs may name it. */
export function definitionsOf(needs: readonly ClusterNeed[]): KubeObject[] {
  const definitions = needs.flatMap(({ definition }) => (definition ? [definition] : []));
  return [...new Map(definitions.map((one) => [one.metadata?.name, one])).values()];
}

function matchesOf(plugins: readonly Plugin[], list: "mutators" | "validators"): Match[] {
  return plugins.flatMap((plugin) => (plugin[list] ?? []).map(({ match }) => match));
}
