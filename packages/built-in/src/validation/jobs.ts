import { isDnsLabel, jsonEqual, type k8s, type Labels } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { cronSchedule } from "./cron-schedule.js";
import {
  between,
  domainPrefixedPath,
  dnsSubdomain,
  format,
  labelValue,
  maxBytes,
  notNegative,
  qualifiedName,
} from "./formats.js";
import { hostnameSafeName, nameOf } from "./metadata.js";
import { withoutGatedFields } from "./pods/gated-fields.js";
import { type PodTemplate, podTemplate } from "./pods/pod-spec.js";
import {
  all,
  each,
  exactlyOne,
  type Family,
  fields,
  forbidden,
  IMMUTABLE,
  immutable,
  maxItems,
  must,
  onCreate,
  oneOf,
  quote,
  ratcheting,
  required,
  requiredOneOf,
  type Rule,
  unique,
  type UpdateRule,
  when,
  without,
} from "./rules.js";
import { labelSelector, unmatchedKey } from "./selectors.js";
import { selectsItsTemplate, specChanged } from "./workloads.js";

type Job = Sparse<k8s.Job>;
type JobSpec = Sparse<k8s.JobSpec>;

const MOST_INDEXES = 100_000;
const MOST_FAILED_INDEXES = 10_000;
const LONGEST_CRON_JOB_NAME = 52;
const NAME_LABELS = ["job-name", "batch.kubernetes.io/job-name"];
const UID_LABELS = ["controller-uid", "batch.kubernetes.io/controller-uid"];

const failureRule = fields<k8s.PodFailurePolicyRule>(
  {
    action: requiredOneOf("FailJob", "FailIndex", "Ignore", "Count"),
    onExitCodes: fields<k8s.PodFailurePolicyOnExitCodesRequirement>(
      {
        operator: requiredOneOf("In", "NotIn"),
        values: required(
          all(
            maxItems(255),
            unique,
            must<readonly number[]>(
              (codes) => codes.every((code, i) => code >= (codes[i - 1] ?? code)),
              "must be in ascending order",
            ),
          ),
        ),
      },
      ({ operator, values }, at) => {
        if (operator === "In" && values?.includes(0))
          at.child("values").item(values.indexOf(0)).error("cannot be 0, which is success");
      },
    ),
    onPodConditions: all(
      maxItems(20),
      each(
        fields<k8s.PodFailurePolicyOnPodConditionsPattern>({
          type: qualifiedName,
          status: oneOf("True", "False", "Unknown"),
        }),
      ),
    ),
  },
  exactlyOne(["onExitCodes", "onPodConditions"]),
);

const failurePolicyFitsJob: Rule<JobSpec> = (
  { podFailurePolicy, template, backoffLimitPerIndex, podReplacementPolicy = "Failed" },
  at,
) => {
  if (!podFailurePolicy) return;
  const { containers, initContainers, restartPolicy } = template?.spec ?? {};
  const names = new Set([...(containers ?? []), ...(initContainers ?? [])].map(({ name }) => name));
  if (restartPolicy !== "Never")
    at.child("template.spec.restartPolicy").error("must be Never when podFailurePolicy is set");
  if (podReplacementPolicy !== "Failed")
    at.child("podReplacementPolicy").error("must be Failed when podFailurePolicy is set");
  podFailurePolicy.rules?.forEach(({ action, onExitCodes }, i) => {
    const place = at.child("podFailurePolicy.rules").item(i);
    if (action === "FailIndex" && backoffLimitPerIndex === undefined)
      place.child("action").error("can be FailIndex only when backoffLimitPerIndex is set");
    if (onExitCodes?.containerName !== undefined && !names.has(onExitCodes.containerName))
      place.child("onExitCodes.containerName").error("names no container of the template");
  });
};

/** How many indexes a text such as `1,3-5` has. Undefined unless they ascend, and are all below `completions`. */
function countIndexes(text: string, completions: number): number | undefined {
  let count = 0;
  let previous = -1;
  for (const range of text === "" ? [] : text.split(",")) {
    const [, first, last] = (/^\+?(\d+)(?:-\+?(\d+))?$/.exec(range) ?? []).map(Number);
    const end = Number.isNaN(last) ? first : last;
    if (first === undefined || end === undefined || first <= previous || end >= completions || (last ?? NaN) <= first)
      return undefined;
    count += end - first + 1;
    previous = end;
  }
  return count;
}

const successPolicyFitsJob: Rule<JobSpec> = ({ successPolicy, completions = 0 }, at) => {
  successPolicy?.rules?.forEach(({ succeededIndexes, succeededCount }, i) => {
    const place = at.child("successPolicy.rules").item(i);
    if (succeededIndexes === undefined && succeededCount === undefined)
      place.error("needs succeededIndexes or succeededCount");
    const count = succeededIndexes === undefined ? completions : countIndexes(succeededIndexes, completions);
    if (count === undefined)
      place.child("succeededIndexes").error('must be ascending indexes below completions, such as "0,2-4"');
    if (succeededCount !== undefined) between(0, count ?? completions)(succeededCount, place.child("succeededCount"));
  });
};

const indexLimits: Rule<JobSpec> = ({ completions, parallelism = 1, maxFailedIndexes, backoffLimitPerIndex }, at) => {
  if (completions === undefined) {
    at.child("completions").error("is required when completionMode is Indexed");
    return;
  }
  const isHuge = completions > MOST_INDEXES && backoffLimitPerIndex !== undefined;
  between(0, isHuge ? MOST_FAILED_INDEXES : MOST_INDEXES)(parallelism, at.child("parallelism"));
  if (completions > MOST_INDEXES && parallelism > MOST_FAILED_INDEXES)
    at.warn("has so many completions and parallel Pods that the completed indexes may not fit in its status");
  const place = at.child("maxFailedIndexes");
  if (maxFailedIndexes !== undefined)
    between(0, Math.min(completions, isHuge ? MOST_FAILED_INDEXES : MOST_INDEXES))(maxFailedIndexes, place);
  else if (isHuge) place.error(`is required with backoffLimitPerIndex and more than ${MOST_INDEXES} completions`);
};

const jobSpec = fields<k8s.JobSpec>(
  {
    parallelism: notNegative,
    completions: notNegative,
    activeDeadlineSeconds: notNegative,
    backoffLimit: notNegative,
    backoffLimitPerIndex: notNegative,
    ttlSecondsAfterFinished: notNegative,
    completionMode: oneOf("NonIndexed", "Indexed"),
    podReplacementPolicy: oneOf("TerminatingOrFailed", "Failed"),
    managedBy: all(domainPrefixedPath, maxBytes(63)),
    podFailurePolicy: fields<k8s.PodFailurePolicy>({ rules: all(maxItems(20), each(failureRule)) }),
    successPolicy: fields<k8s.SuccessPolicy>({ rules: required(maxItems(20)) }),
    template: all(
      podTemplate,
      must(
        ({ spec }) => spec?.restartPolicy !== "Always",
        "must be OnFailure or Never in a Job; the default is Always",
        "spec.restartPolicy",
      ),
    ),
  },
  when(({ completionMode }) => completionMode === "Indexed", indexLimits, successPolicyFitsJob),
  when(
    ({ completionMode }) => completionMode !== "Indexed",
    without<k8s.JobSpec>(
      ["backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"],
      "can be set only when completionMode is Indexed",
    ),
  ),
  must(
    ({ maxFailedIndexes, backoffLimitPerIndex }) =>
      maxFailedIndexes === undefined || backoffLimitPerIndex !== undefined,
    "is required when maxFailedIndexes is set",
    "backoffLimitPerIndex",
  ),
  failurePolicyFitsJob,
);

const manualSelector = fields<k8s.JobSpec>(
  { selector: required(labelSelector, "is required when manualSelector is true") },
  selectsItsTemplate,
);

/** The API server labels the template with the Job's name and uid, and selects by the uid. The Job may have them already. */
const generatedSelector: Rule<Job> = ({ metadata = {}, spec = {} }, at) => {
  const name = nameOf(metadata);
  const generated: Labels = {};
  for (const key of NAME_LABELS) generated[key] = name;
  for (const key of UID_LABELS) generated[key] = metadata.uid ?? "unknown";
  labelValue(name, at.child("spec.template.labels"));
  const given = spec.template?.metadata?.labels ?? {};
  for (const [key, value] of Object.entries(generated)) {
    if ((given[key] ?? value) !== value)
      at.child("spec.template.metadata.labels").item(key).error("is set by the API server: remove it");
  }
  if (!spec.selector) return;
  labelSelector(spec.selector, at.child("spec.selector"));
  if (unmatchedKey(spec.selector, generated) !== undefined)
    at.child("spec.selector").error("is set by the API server: remove it, or set manualSelector: true");
  else
    selectsItsTemplate(
      { selector: spec.selector, template: { metadata: { labels: { ...given, ...generated } } } },
      at.child("spec"),
    );
};

const indexedHostnames: Rule<Job> = ({ metadata, spec: { completionMode, completions = 0 } = {} }, at) => {
  const last = `${nameOf(metadata)}-${completions - 1}`;
  if (completionMode === "Indexed" && completions > 0 && !isDnsLabel(last))
    at.child("metadata.name").error(
      `gives a Pod the hostname ${quote(last)}, which must be at most 63 characters, without dots`,
    );
};

/** Until a suspended Job first starts, a queue may still say where its Pods go. */
function fixedPart({ metadata, spec: given }: PodTemplate = {}, canBePlaced: boolean, generated: Labels): unknown {
  const spec = withoutGatedFields(given);
  if (!canBePlaced) return { metadata: { ...metadata, labels: { ...generated, ...metadata?.labels } }, spec };
  const placement = { nodeSelector: null, tolerations: null, schedulingGates: null };
  return {
    metadata: { ...metadata, labels: null, annotations: null },
    spec: { ...spec, ...placement, affinity: { ...spec.affinity, nodeAffinity: null } },
  };
}

const jobUpdate: UpdateRule<Job> = ({ spec = {} }, { spec: old = {}, status }, root) => {
  const at = root.child("spec");
  immutable("completionMode", "podFailurePolicy", "backoffLimitPerIndex", "managedBy", "successPolicy")(spec, old, at);
  if (spec.selector && old.selector) immutable("selector")(spec, old, at);
  const canBePlaced = old.suspend === true && !status?.startTime;
  // Either side may be a manifest, which leaves out the labels that the API server adds.
  const labels = Object.entries({ ...spec.template?.metadata?.labels, ...old.template?.metadata?.labels });
  const generated = Object.fromEntries(labels.filter(([key]) => NAME_LABELS.includes(key) || UID_LABELS.includes(key)));
  if (!jsonEqual(fixedPart(spec.template, canBePlaced, generated), fixedPart(old.template, canBePlaced, generated)))
    at.child("template").error(IMMUTABLE);
  if (spec.completions === old.completions) return;
  if (spec.completionMode !== "Indexed") at.child("completions").error(IMMUTABLE);
  else if (spec.completions !== spec.parallelism)
    at.child("completions").error("can be changed only together with parallelism, to the same number");
};

/** Names that Intl knows, and the time zone database does not. */
const INTL_ONLY = /^(SystemV\/|(?!CET|EET|EST|GMT|HST|MET|MST|UCT|WET)[A-Z]{2}T$)/;

function isTimeZone(name: string): boolean {
  if (INTL_ONLY.test(name)) return false;
  try {
    // Intl ignores case and takes offsets, while the API server looks for a file of that name.
    const known = new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions().timeZone;
    return /^[A-Z][^/]*(\/[A-Z][^/]*)*$/.test(name) && (known === name || known.toLowerCase() !== name.toLowerCase());
  } catch {
    return name === "Factory";
  }
}

const cronJobSpec = fields<k8s.CronJobSpec>(
  {
    schedule: required(cronSchedule),
    timeZone: ratcheting(format(isTimeZone, 'a name from the time zone database, such as "Europe/Paris" or "Etc/UTC"')),
    concurrencyPolicy: oneOf("Allow", "Forbid", "Replace"),
    startingDeadlineSeconds: notNegative,
    successfulJobsHistoryLimit: notNegative,
    failedJobsHistoryLimit: notNegative,
    jobTemplate: fields<k8s.JobTemplateSpec>({
      spec: all(
        jobSpec,
        fields<k8s.JobSpec>({
          selector: forbidden("is set by the API server for each Job: remove it"),
          manualSelector: must((isManual) => !isManual, "cannot be true in a CronJob"),
        }),
      ),
    }),
  },
  ({ schedule = "", timeZone }, at) => {
    if (!schedule.includes("TZ")) return;
    const message = "cannot hold TZ or CRON_TZ: use timeZone";
    const stored = at.validation.oldObject as Sparse<k8s.CronJob> | undefined;
    if (timeZone === undefined && stored?.spec?.schedule?.includes("TZ")) at.child("schedule").warn(message);
    else at.child("schedule").error(message);
  },
);

export const kinds: Family = {
  Job: {
    object: fields<k8s.Job>(
      {
        spec: all(
          jobSpec,
          when(({ manualSelector }) => manualSelector, manualSelector),
        ),
      },
      onCreate(when(({ spec }) => !spec?.manualSelector, generatedSelector)),
      onCreate(indexedHostnames),
      hostnameSafeName,
    ),
    update: jobUpdate,
    warnsOnUpdate: specChanged,
  },
  CronJob: {
    name: all(
      dnsSubdomain,
      onCreate(
        format(
          (name) => name.length <= LONGEST_CRON_JOB_NAME,
          `at most ${LONGEST_CRON_JOB_NAME} characters, since its Jobs' names add 11`,
        ),
      ),
    ),
    object: fields<k8s.CronJob>({ spec: cronJobSpec }, hostnameSafeName),
    warnsOnUpdate: specChanged,
  },
};
