import type { k8s, Labels } from "@pratique/core";

const PREFIX = "batch.kubernetes.io/";

/** Unless a new Job has a manual selector, its Pods are labelled with its name and uid, and selected by the uid. */
export function withGeneratedSelector(job: k8s.Job): k8s.Job {
  const { metadata = {}, spec } = job;
  if (!spec?.template || spec.manualSelector) return job;
  const { name = "", uid = "" } = metadata;
  const own = spec.template.metadata?.labels;
  const labels: Labels = {
    [`${PREFIX}controller-uid`]: uid,
    [`${PREFIX}job-name`]: name,
    "controller-uid": uid,
    "job-name": name,
    ...own,
  };
  const matchLabels = { [`${PREFIX}controller-uid`]: uid, ...spec.selector?.matchLabels };
  // A Job with no labels of its own has its template's, generated ones included.
  const inherits = !metadata.labels || JSON.stringify(metadata.labels) === JSON.stringify(own);
  return {
    ...job,
    metadata: inherits ? { ...metadata, labels } : metadata,
    spec: {
      ...spec,
      selector: { ...spec.selector, matchLabels },
      template: { ...spec.template, metadata: { ...spec.template.metadata, labels } },
    },
  };
}
