export {
  type AdmissionRequest,
  type Admitter,
  type Call,
  type Finding,
  isAllowed,
  type Operation,
  OPERATIONS,
  type PatchOperation,
  type Phase,
  type PolicyFinding,
  type UserInfo,
  type Verdict,
} from "./admission.js";
export { type AccessAttributes, type AccessDecision, SUBJECT_ACCESS_REVIEW_KIND } from "./authorization.js";
export { BigIntegerMask } from "./big-integers.js";
export { builtInKinds, type BuiltInKinds, type k8s } from "./built-in-kinds.generated.js";
export { BUILT_IN_VERSION, releasesAfterBuiltIn } from "./kubernetes-version.js";
export { builtInResources } from "./built-in-resources.generated.js";
export { Deadline, DeadlineError } from "./deadline.js";
export { type Clock, systemClock } from "./clock.js";
export {
  type ApiResource,
  type ClusterIndex,
  type ClusterView,
  isNamespaceKind,
  NAMESPACE_KIND,
  NAMESPACE_NAME_LABEL,
} from "./cluster-view.js";
export { announceAction, announceCapability, collectDeclared, declarePlugins } from "./declarations.js";
export { decodeText } from "./decode-text.js";
export type { CompileContext, DocumentFormat, Problem, SourceDocument } from "./documents.js";
export type { Effect } from "./effects.js";
export { FieldError, framesOf, InputError, messageOf, within } from "./errors.js";
export {
  chooseExceptions,
  EXCEPTION_ACTIONS,
  type ExceptionLookup,
  type ExceptionSource,
  type ExceptionUse,
  type LookupContext,
  type PolicyException,
} from "./exceptions.js";
export { checkFindings, failureMessage } from "./findings.js";
export { type ApiCall, type Connection, createHost, DEFAULT_NAMESPACE, type Host } from "./host.js";
export type { StoreChannel, StoreLink } from "./store-channel.js";
export { impersonated } from "./impersonation.js";
export type { Change, Informer, Informers } from "./informers.js";
export { Cidr, IpAddress } from "./ip.js";
export {
  cloneJson,
  freezeJson,
  getOwn,
  isRecord,
  type Json,
  jsonEqual,
  type JsonObject,
  listOf,
  mapJsonLeaves,
  recordOf,
  setOwn,
} from "./json.js";
export { endOfJsonString, isBigIntegerError, MAX_DEPTH, NestingError, parseJson, stringifyJson } from "./json-text.js";
export {
  addressOf,
  type DeleteOptions,
  type KubeClient,
  type ObjectAddress,
  type ObjectList,
  type ObjectPage,
  type PageOptions,
  type Patch,
  type RawOptions,
  type ReadOptions,
  type RequestOptions,
  type Selection,
  type WatchEvent,
  type WatchOptions,
  type WriteOptions,
} from "./kube-client.js";
export { isKubeError, KubeError, type KubeFailure, type KubeStatus } from "./kube-error.js";
export { isKubernetesController } from "./kubernetes-controllers.js";
export { meetsRequirement } from "./label-requirement.js";
export { type Logger, silentLogger } from "./logger.js";
export type {
  KindRule,
  LabelSelector,
  LabelSelectorRequirement,
  Match,
  MatchResources,
  ObjectFilters,
  ResourceRule,
} from "./match.js";
export { andThen, isPromise, type MaybePromise } from "./maybe-promise.js";
export { MemoryCluster } from "./memory-cluster.js";
export { type Counter, type Gauge, type Histogram, type MetricDefinition, type Metrics, noMetrics } from "./metrics.js";
export { isEnforcing, type Mode, MODES, verdictInMode } from "./mode.js";
export { named, nameOfFrame, superviseCalls } from "./named-calls.js";
export { isDnsLabel, isDnsSubdomain, labelKeyProblem, labelValueProblem } from "./names.js";
export { ObjectStore } from "./object-store.js";
export {
  apiVersionOf,
  type GroupKind,
  type GroupVersionKind,
  type GroupVersionResource,
  kindKey,
  kindOf,
  type KubeObject,
  type Labels,
  type ObjectMeta,
  type OwnerReference,
  toGroupVersionKind,
} from "./objects.js";
export {
  type ClusterNeed,
  type Context,
  type Controller,
  type Draft,
  ERROR_POLICIES,
  type ErrorPolicy,
  KEY_STRATEGIES,
  type KeyStrategy,
  type Mutator,
  type Plugin,
  type PluginSettings,
  type PluginSource,
  type Policy,
  type PolicyMetadata,
  type Reservation,
  SEVERITIES,
  type Severity,
  type Trace,
  type Validator,
} from "./plugin.js";
export { withSharedShape } from "./shared-shape.js";
export { checkPlugin } from "./plugin-check.js";
export { allContainersOf, CONTAINER_LISTS, isPodLevelResource, POD_KIND } from "./pods.js";
export { amountOf, peakAmountOf, qosClassOf, type Side, SIDES } from "./pod-resources.js";
export type { PolicyResult } from "./policy-result.js";
export { Quantity } from "./quantity.js";
export {
  addTo,
  amountIn,
  type Amounts,
  formatAmounts,
  increaseOf,
  NO_AMOUNTS,
  parseAmounts,
  subtractFrom,
} from "./quota/amounts.js";
export { ResourceBudget } from "./quota/resource-budget.js";
export { graceEndOf, meterFor, qualifiedResource } from "./quota/usage.js";
export { placeIn, requestFor } from "./request.js";
export { guessPlural, isCustomResourceDefinition, ResourceCatalog, resourcesDefinedBy } from "./resource-catalog.js";
export { checkObject, readAdmissionReview } from "./review.js";
export { Runnable, toRunnables } from "./runnable.js";
export { type Invocation, PolicyRunner, type RunnerOptions } from "./runner.js";
export { isForSecret, secretText, withDecodedData } from "./secret-data.js";
export { didYouMean } from "./spelling.js";
export { type Backoff, backoffDelay, onAbort, sleep, unlessAborted } from "./waiting.js";
export {
  isDeploymentsReplicaSet,
  POD_OWNERS,
  podTemplateOf,
  type Workload,
  WORKLOAD_MODES,
  type WorkloadMode,
  workloadOf,
  WORKLOADS,
  WORKLOADS_CALL,
} from "./workloads.js";
