import { jsonEqual, type k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { checkClaimSize, claimSpec } from "./claims.js";
import { amountOf, countOrPercent, countOrShare, dnsLabel, notNegative } from "./formats.js";
import { hostnameSafeName } from "./metadata.js";
import { type PodTemplate, podTemplate } from "./pods/pod-spec.js";
import {
  all,
  each,
  type Family,
  fields,
  forbidden,
  immutable,
  listed,
  must,
  onCreate,
  oneOf,
  quote,
  ratcheting,
  required,
  type Rule,
  unlessEmpty,
  type UpdateRule,
} from "./rules.js";
import { isEmptySelector, type LabelSelector, labelSelector, unmatchedKey } from "./selectors.js";

export const specChanged = (object: { spec?: unknown }, old: { spec?: unknown }): boolean =>
  !jsonEqual(object.spec, old.spec);

export const selectsItsTemplate: Rule<{ selector?: LabelSelector; template?: PodTemplate }> = (
  { selector, template },
  at,
) => {
  const key = selector ? unmatchedKey(selector, template?.metadata?.labels) : undefined;
  if (key !== undefined)
    at.child("template.metadata.labels").error(`must match the selector, but the label ${quote(key)} does not`);
};

const selector = required(
  all(
    labelSelector,
    must((given) => !isEmptySelector(given), "cannot be empty, since it would select every Pod"),
  ),
  "is required: set matchLabels to the template's labels",
);

/** The Pods of these workloads run until they are replaced. */
const longRunning = fields<k8s.PodTemplateSpec>({
  spec: fields<k8s.PodSpec>({
    restartPolicy: must((policy) => policy === "Always", "must be Always here; a Job runs Pods that end"),
    activeDeadlineSeconds: forbidden("can be set only in a Job or a Pod"),
  }),
});

const template = all(podTemplate, longRunning);
const common = { selector, template, minReadySeconds: notNegative };

const onlyWhenRolling = must<{ type?: string; rollingUpdate?: unknown }>(
  ({ type, rollingUpdate }) => type === "RollingUpdate" || !rollingUpdate,
  "can be set only when type is RollingUpdate",
  "rollingUpdate",
);

const makesProgress = must<k8s.RollingUpdateDeployment>(
  ({ maxSurge, maxUnavailable }) => amountOf(maxSurge) !== 0 || amountOf(maxUnavailable) !== 0,
  "cannot be 0 while maxSurge is 0, or no Pod could be replaced",
  "maxUnavailable",
);

const deploymentSpec = fields<k8s.DeploymentSpec>(
  {
    ...common,
    replicas: notNegative,
    revisionHistoryLimit: notNegative,
    strategy: fields<k8s.DeploymentStrategy>(
      {
        type: (type, at) => oneOf("RollingUpdate", "Recreate")(type, at.parent),
        rollingUpdate: fields<k8s.RollingUpdateDeployment>(
          { maxSurge: countOrPercent, maxUnavailable: countOrShare },
          makesProgress,
        ),
      },
      onlyWhenRolling,
    ),
  },
  selectsItsTemplate,
  must(
    ({ progressDeadlineSeconds = 0, minReadySeconds = 0 }) => progressDeadlineSeconds > minReadySeconds,
    "must be more than minReadySeconds",
    "progressDeadlineSeconds",
  ),
);

const daemonSetPace = fields<k8s.RollingUpdateDaemonSet>(
  { maxSurge: countOrShare, maxUnavailable: countOrShare },
  makesProgress,
  must(
    ({ maxSurge, maxUnavailable }) => amountOf(maxSurge) === 0 || amountOf(maxUnavailable) === 0,
    "can be set only when maxUnavailable is 0",
    "maxSurge",
  ),
);

const daemonSetSpec = fields<k8s.DaemonSetSpec>(
  {
    ...common,
    revisionHistoryLimit: notNegative,
    updateStrategy({ type = "", rollingUpdate = {} }, at) {
      oneOf("RollingUpdate", "OnDelete")(type, at);
      if (type === "RollingUpdate") daemonSetPace(rollingUpdate, at.child("rollingUpdate"));
    },
  },
  selectsItsTemplate,
  must(({ selector }) => selector, "need a selector that matches them", "template.metadata.labels"),
);

/** Each claim template becomes a volume of the Pod, in place of any with the same name. */
const templateWithClaims: Rule<Sparse<k8s.StatefulSetSpec>> = ({ template: given = {}, volumeClaimTemplates }, at) => {
  const names = new Set(volumeClaimTemplates?.map(({ metadata }) => metadata?.name ?? ""));
  const claims = [...names].map((name) => ({ name, persistentVolumeClaim: { claimName: name } }));
  const own = given.spec?.volumes?.filter(({ name = "" }) => !names.has(name)) ?? [];
  // The controller also replaces hostname and subdomain.
  const whole = {
    ...given,
    spec: { ...given.spec, volumes: [...claims, ...own], hostname: undefined, subdomain: undefined },
  };
  // Kubernetes did not always check a StatefulSet's template.
  ratcheting(podTemplate)(whole, at.child("template"));
  longRunning(given, at.child("template"));
};

const retention = oneOf("Retain", "Delete");

const statefulSetSpec = fields<k8s.StatefulSetSpec>(
  {
    selector,
    minReadySeconds: notNegative,
    replicas: notNegative,
    serviceName: onCreate(unlessEmpty(dnsLabel)),
    podManagementPolicy: oneOf("OrderedReady", "Parallel"),
    ordinals: fields<k8s.StatefulSetOrdinals>({ start: notNegative }),
    revisionHistoryLimit(limit, at) {
      if (limit < 0) at.warn("is negative, so every revision is kept");
    },
    updateStrategy: fields<k8s.StatefulSetUpdateStrategy>(
      {
        type: (type, at) => oneOf("RollingUpdate", "OnDelete")(type, at.parent),
        rollingUpdate: fields<k8s.RollingUpdateStatefulSetStrategy>({ partition: notNegative }),
      },
      onlyWhenRolling,
    ),
    persistentVolumeClaimRetentionPolicy: fields<k8s.StatefulSetPersistentVolumeClaimRetentionPolicy>({
      whenDeleted: retention,
      whenScaled: retention,
    }),
    volumeClaimTemplates: each(fields<k8s.PersistentVolumeClaim>({ spec: all(onCreate(claimSpec), checkClaimSize) })),
  },
  selectsItsTemplate,
  templateWithClaims,
);

const statefulSetUpdate: UpdateRule<Sparse<k8s.StatefulSet>> = ({ spec = {} }, { spec: old = {} }, at) => {
  const changed = (["selector", "serviceName", "podManagementPolicy", "volumeClaimTemplates"] as const).filter(
    (field) => !jsonEqual(spec[field], old[field]),
  );
  if (changed.length > 0)
    at.child("spec").error(
      `${listed(changed, "and")} cannot be changed: restore the old value, or create the StatefulSet again`,
    );
};

const replicationControllerSpec = fields<k8s.ReplicationControllerSpec>(
  { replicas: notNegative, minReadySeconds: notNegative, selector: required(), template: required(template) },
  ({ selector: matchLabels, template }, at) =>
    template && selectsItsTemplate({ selector: { matchLabels }, template }, at),
);

const fixedSelector = { update: immutable("spec.selector"), warnsOnUpdate: specChanged };

export const kinds: Family = {
  Deployment: { object: fields<k8s.Deployment>({ spec: deploymentSpec }, hostnameSafeName), ...fixedSelector },
  DaemonSet: { object: fields<k8s.DaemonSet>({ spec: daemonSetSpec }), ...fixedSelector },
  ReplicaSet: {
    object: fields<k8s.ReplicaSet>(
      { spec: fields<k8s.ReplicaSetSpec>({ ...common, replicas: notNegative }, selectsItsTemplate) },
      hostnameSafeName,
    ),
    ...fixedSelector,
  },
  StatefulSet: {
    name: dnsLabel,
    object: fields<k8s.StatefulSet>({ spec: statefulSetSpec }),
    update: statefulSetUpdate,
    warnsOnUpdate: specChanged,
  },
  ReplicationController: {
    object: fields<k8s.ReplicationController>({ spec: replicationControllerSpec }, hostnameSafeName),
    warnsOnUpdate: specChanged,
  },
};
