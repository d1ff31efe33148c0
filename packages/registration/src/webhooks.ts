import { type k8s, NAMESPACE_NAME_LABEL, type Phase } from "@pratique/core";
import type { WebhookScope } from "@pratique/matcher";
import { joinBundle } from "@pratique/tls";
import { type Announcement, unionOf } from "./announcement.js";
import { authoritiesOf, type Credentials } from "./credentials.js";
import { distinct } from "./distinct.js";
import { matchConditionsOf } from "./match-conditions.js";
import { type Settings, WEBHOOK_DEFAULTS, type WebhookOptions } from "./settings.js";

/**
 * The webhooks of one configuration, with every default spelled out, so that any difference is drift.
 * A replica that is not ready may not know all its policies yet, so until one is, what is `registered` stays covered.
 */
export function webhooksFor(
  phase: Phase,
  replicas: readonly Announcement[],
  credentials: Credentials,
  settings: WebhookOptions & Pick<Settings, "target">,
  registered: readonly k8s.ValidatingWebhook[] = [],
): object[] {
  const {
    target,
    failurePolicy = WEBHOOK_DEFAULTS.failurePolicy,
    timeoutSeconds = WEBHOOK_DEFAULTS.timeoutSeconds,
    reinvocationPolicy = WEBHOOK_DEFAULTS.reinvocationPolicy,
  } = settings;
  const authorities = replicas.flatMap(({ ca }) => ca ?? authoritiesOf(credentials));
  const caBundle = Buffer.from(joinBundle(distinct(authorities))).toString("base64");
  const definitions = distinct(replicas.flatMap((replica) => replica.definitions));
  const excluded = (replicas[0]?.excludedNamespaces ?? []).filter((name) =>
    replicas.every(({ excludedNamespaces }) => excludedNamespaces.includes(name)),
  );

  const kept = replicas.some(({ isReady }) => isReady) ? [] : [registered.flatMap(scopeOf)];

  return unionOf([...replicas.map((replica) => replica[phase]), ...kept]).map((scope, i) => {
    const matchConditions = matchConditionsOf(scope, definitions);
    return {
      name: `${phase}${i > 0 ? `-${i + 1}` : ""}.pratique.dev`,
      clientConfig: { ...target.at(`/${phase}/${credentials.current.token}`), caBundle },
      rules: scope.resourceRules,
      namespaceSelector: {
        matchExpressions: [
          { key: NAMESPACE_NAME_LABEL, operator: "NotIn", values: excluded },
          ...(scope.namespaceSelector.matchExpressions ?? []),
        ],
      },
      objectSelector: scope.objectSelector,
      ...(matchConditions.length > 0 && { matchConditions }),
      matchPolicy: "Equivalent",
      admissionReviewVersions: ["v1"],
      sideEffects: "NoneOnDryRun",
      failurePolicy,
      timeoutSeconds,
      ...(phase === "mutate" && { reinvocationPolicy }),
    };
  });
}

function scopeOf({ rules = [], namespaceSelector = {}, objectSelector = {} }: k8s.ValidatingWebhook): WebhookScope[] {
  const scope = { resourceRules: rules, excludeResourceRules: [], namespaceSelector, objectSelector };
  // Without rules a webhook gets nothing, where a match takes everything.
  return rules.length > 0 ? [scope as WebhookScope] : [];
}
