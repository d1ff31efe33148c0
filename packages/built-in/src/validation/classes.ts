import { getOwn, type k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { dnsLabel } from "./formats.js";
import { labels } from "./metadata.js";
import { amounts, hugePagesBesideCompute } from "./pods/resources.js";
import { toleration } from "./pods/scheduling.js";
import {
  all,
  each,
  eachKey,
  type Family,
  fields,
  immutable,
  oneOf,
  renamed,
  required,
  type Rule,
  uniqueBy,
} from "./rules.js";
import { currentNodeLabel } from "./selectors.js";

const HIGHEST_PRIORITY = 1_000_000_000;
const SYSTEM_PRIORITIES = { "system-cluster-critical": 2_000_000_000, "system-node-critical": 2_000_001_000 };

const priority: Rule<Sparse<k8s.PriorityClass>> = ({ metadata: { name = "" } = {}, value = 0, globalDefault }, at) => {
  if (!name.startsWith("system-")) {
    if (value > HIGHEST_PRIORITY)
      at.child("value").error(`must be at most ${HIGHEST_PRIORITY}; higher ones are Kubernetes' own`);
  } else if (getOwn(SYSTEM_PRIORITIES, name) !== value || globalDefault) {
    at.child("metadata.name").error('cannot start with "system-", which is for Kubernetes\' own classes');
  }
};

const runtimeClass = fields<k8s.RuntimeClass>({
  handler: required(dnsLabel),
  overhead({ podFixed: limits = {} }, at) {
    amounts(limits, at.child("limits"));
    hugePagesBesideCompute({ limits }, at);
  },
  scheduling: fields<k8s.Scheduling>({
    nodeSelector: all(labels, eachKey(currentNodeLabel)),
    tolerations: all(
      renamed("tolerations.tolerations", each(toleration)),
      uniqueBy(({ key, operator, value, effect }) => [key, operator, value, effect].join(" ")),
    ),
  }),
});

/** The classes that a Pod can name. */
export const kinds: Family = {
  PriorityClass: {
    object: fields<k8s.PriorityClass>({ preemptionPolicy: oneOf("PreemptLowerPriority", "Never") }, priority),
    update: immutable("value", "preemptionPolicy"),
  },
  RuntimeClass: { object: runtimeClass, update: immutable("handler") },
};
