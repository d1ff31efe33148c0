import { NAMESPACE_NAME_LABEL } from "@pratique/core";
import { joinBundle } from "@pratique/tls";
import { type Announcement, distinct, unionOf } from "./announcement.js";
import { authoritiesOf, type Credentials } from "./credentials.js";
import type { Phase } from "./installation.js";
import { matchConditionsOf } from "./match-conditions.js";
import type { Settings, WebhookOptions } from "./settings.js";

/** The webhooks of one configuration, with every default spelled out, so that any difference is drift. */
export function webhooksFor(
  phase: Phase,
  replicas: readonly Announcement[],
  credentials: Credentials,
  settings: WebhookOptions & Pick<Settings, "target">,
): object[] {
  const { target, failurePolicy = "Fail", timeoutSeconds = 10, reinvocationPolicy = "Never" } = settings;
  const authorities = replicas.flatMap(({ ca }) => ca ?? authoritiesOf(credentials));
  const caBundle = Buffer.from(joinBundle(distinct(authorities))).toString("base64");
  const definitions = distinct(replicas.flatMap((replica) => replica.definitions));
  const excluded = (replicas[0]?.excludedNamespaces ?? []).filter((name) =>
    replicas.every(({ excludedNamespaces }) => excludedNamespaces.includes(name)),
  );

  return unionOf(replicas, phase).map((scope, i) => {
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
