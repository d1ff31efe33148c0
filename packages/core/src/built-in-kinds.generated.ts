// Written by `npm run generate` from kube-apiserver 1.34. Do not edit.
import type { GroupVersionKind, ObjectMeta as CoreObjectMeta } from "./objects.js";

/** The built-in kinds and their parts, as they are in JSON. */
export declare namespace k8s {
  type AuditAnnotation = {
    key: string;
    valueExpression: string;
  };
  type ExpressionWarning = {
    fieldRef: string;
    warning: string;
  };
  type MatchCondition = {
    expression: string;
    name: string;
  };
  type MatchResources = {
    excludeResourceRules?: NamedRuleWithOperations[];
    matchPolicy?: "Equivalent" | "Exact";
    namespaceSelector?: LabelSelector;
    objectSelector?: LabelSelector;
    resourceRules?: NamedRuleWithOperations[];
  };
  type MutatingWebhook = {
    admissionReviewVersions: string[];
    clientConfig: WebhookClientConfig;
    failurePolicy?: "Fail" | "Ignore";
    matchConditions?: MatchCondition[];
    matchPolicy?: "Equivalent" | "Exact";
    name: string;
    namespaceSelector?: LabelSelector;
    objectSelector?: LabelSelector;
    reinvocationPolicy?: string;
    rules?: RuleWithOperations[];
    sideEffects: "None" | "NoneOnDryRun" | "Some" | "Unknown";
    timeoutSeconds?: number;
  };
  type MutatingWebhookConfiguration = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    webhooks?: MutatingWebhook[];
  };
  type NamedRuleWithOperations = {
    apiGroups?: string[];
    apiVersions?: string[];
    operations?: ("*" | "CONNECT" | "CREATE" | "DELETE" | "UPDATE")[];
    resourceNames?: string[];
    resources?: string[];
    scope?: string;
  };
  type ParamKind = {
    apiVersion?: string;
    kind?: string;
  };
  type ParamRef = {
    name?: string;
    namespace?: string;
    parameterNotFoundAction?: string;
    selector?: LabelSelector;
  };
  type RuleWithOperations = {
    apiGroups?: string[];
    apiVersions?: string[];
    operations?: ("*" | "CONNECT" | "CREATE" | "DELETE" | "UPDATE")[];
    resources?: string[];
    scope?: string;
  };
  type AdmissionregistrationServiceReference = {
    name: string;
    namespace: string;
    path?: string;
    port?: number;
  };
  type TypeChecking = {
    expressionWarnings?: ExpressionWarning[];
  };
  type ValidatingAdmissionPolicy = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: ValidatingAdmissionPolicySpec;
    status?: ValidatingAdmissionPolicyStatus;
  };
  type ValidatingAdmissionPolicyBinding = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: ValidatingAdmissionPolicyBindingSpec;
  };
  type ValidatingAdmissionPolicyBindingSpec = {
    matchResources?: MatchResources;
    paramRef?: ParamRef;
    policyName?: string;
    validationActions?: ("Audit" | "Deny" | "Warn")[];
  };
  type ValidatingAdmissionPolicySpec = {
    auditAnnotations?: AuditAnnotation[];
    failurePolicy?: "Fail" | "Ignore";
    matchConditions?: MatchCondition[];
    matchConstraints?: MatchResources;
    paramKind?: ParamKind;
    validations?: Validation[];
    variables?: Variable[];
  };
  type ValidatingAdmissionPolicyStatus = {
    conditions?: Condition[];
    observedGeneration?: number;
    typeChecking?: TypeChecking;
  };
  type ValidatingWebhook = {
    admissionReviewVersions: string[];
    clientConfig: WebhookClientConfig;
    failurePolicy?: "Fail" | "Ignore";
    matchConditions?: MatchCondition[];
    matchPolicy?: "Equivalent" | "Exact";
    name: string;
    namespaceSelector?: LabelSelector;
    objectSelector?: LabelSelector;
    rules?: RuleWithOperations[];
    sideEffects: "None" | "NoneOnDryRun" | "Some" | "Unknown";
    timeoutSeconds?: number;
  };
  type ValidatingWebhookConfiguration = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    webhooks?: ValidatingWebhook[];
  };
  type Validation = {
    expression: string;
    message?: string;
    messageExpression?: string;
    reason?: string;
  };
  type Variable = {
    expression: string;
    name: string;
  };
  type WebhookClientConfig = {
    caBundle?: string;
    service?: AdmissionregistrationServiceReference;
    url?: string;
  };
  type ApplyConfiguration = {
    expression?: string;
  };
  type JSONPatch = {
    expression?: string;
  };
  type MatchConditionV1beta1 = {
    expression: string;
    name: string;
  };
  type MatchResourcesV1beta1 = {
    excludeResourceRules?: NamedRuleWithOperationsV1beta1[];
    matchPolicy?: string;
    namespaceSelector?: LabelSelector;
    objectSelector?: LabelSelector;
    resourceRules?: NamedRuleWithOperationsV1beta1[];
  };
  type MutatingAdmissionPolicy = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: MutatingAdmissionPolicySpec;
  };
  type MutatingAdmissionPolicyBinding = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: MutatingAdmissionPolicyBindingSpec;
  };
  type MutatingAdmissionPolicyBindingSpec = {
    matchResources?: MatchResourcesV1beta1;
    paramRef?: ParamRefV1beta1;
    policyName?: string;
  };
  type MutatingAdmissionPolicySpec = {
    failurePolicy?: string;
    matchConditions?: MatchConditionV1beta1[];
    matchConstraints?: MatchResourcesV1beta1;
    mutations?: Mutation[];
    paramKind?: ParamKindV1beta1;
    reinvocationPolicy?: string;
    variables?: VariableV1beta1[];
  };
  type Mutation = {
    applyConfiguration?: ApplyConfiguration;
    jsonPatch?: JSONPatch;
    patchType: "ApplyConfiguration" | "JSONPatch";
  };
  type NamedRuleWithOperationsV1beta1 = {
    apiGroups?: string[];
    apiVersions?: string[];
    operations?: ("*" | "CONNECT" | "CREATE" | "DELETE" | "UPDATE")[];
    resourceNames?: string[];
    resources?: string[];
    scope?: string;
  };
  type ParamKindV1beta1 = {
    apiVersion?: string;
    kind?: string;
  };
  type ParamRefV1beta1 = {
    name?: string;
    namespace?: string;
    parameterNotFoundAction?: string;
    selector?: LabelSelector;
  };
  type VariableV1beta1 = {
    expression: string;
    name: string;
  };
  type ControllerRevision = {
    apiVersion?: string;
    data?: RawExtension;
    kind?: string;
    metadata?: ObjectMeta;
    revision: number;
  };
  type DaemonSet = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: DaemonSetSpec;
    status?: DaemonSetStatus;
  };
  type DaemonSetCondition = {
    lastTransitionTime?: Time;
    message?: string;
    reason?: string;
    status: string;
    type: string;
  };
  type DaemonSetSpec = {
    minReadySeconds?: number;
    revisionHistoryLimit?: number;
    selector: LabelSelector;
    template: PodTemplateSpec;
    updateStrategy?: DaemonSetUpdateStrategy;
  };
  type DaemonSetStatus = {
    collisionCount?: number;
    conditions?: DaemonSetCondition[];
    currentNumberScheduled: number;
    desiredNumberScheduled: number;
    numberAvailable?: number;
    numberMisscheduled: number;
    numberReady: number;
    numberUnavailable?: number;
    observedGeneration?: number;
    updatedNumberScheduled?: number;
  };
  type DaemonSetUpdateStrategy = {
    rollingUpdate?: RollingUpdateDaemonSet;
    type?: "OnDelete" | "RollingUpdate";
  };
  type Deployment = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: DeploymentSpec;
    status?: DeploymentStatus;
  };
  type DeploymentCondition = {
    lastTransitionTime?: Time;
    lastUpdateTime?: Time;
    message?: string;
    reason?: string;
    status: string;
    type: string;
  };
  type DeploymentSpec = {
    minReadySeconds?: number;
    paused?: boolean;
    progressDeadlineSeconds?: number;
    replicas?: number;
    revisionHistoryLimit?: number;
    selector: LabelSelector;
    strategy?: DeploymentStrategy;
    template: PodTemplateSpec;
  };
  type DeploymentStatus = {
    availableReplicas?: number;
    collisionCount?: number;
    conditions?: DeploymentCondition[];
    observedGeneration?: number;
    readyReplicas?: number;
    replicas?: number;
    terminatingReplicas?: number;
    unavailableReplicas?: number;
    updatedReplicas?: number;
  };
  type DeploymentStrategy = {
    rollingUpdate?: RollingUpdateDeployment;
    type?: "Recreate" | "RollingUpdate";
  };
  type ReplicaSet = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: ReplicaSetSpec;
    status?: ReplicaSetStatus;
  };
  type ReplicaSetCondition = {
    lastTransitionTime?: Time;
    message?: string;
    reason?: string;
    status: string;
    type: string;
  };
  type ReplicaSetSpec = {
    minReadySeconds?: number;
    replicas?: number;
    selector: LabelSelector;
    template?: PodTemplateSpec;
  };
  type ReplicaSetStatus = {
    availableReplicas?: number;
    conditions?: ReplicaSetCondition[];
    fullyLabeledReplicas?: number;
    observedGeneration?: number;
    readyReplicas?: number;
    replicas: number;
    terminatingReplicas?: number;
  };
  type RollingUpdateDaemonSet = {
    maxSurge?: IntOrString;
    maxUnavailable?: IntOrString;
  };
  type RollingUpdateDeployment = {
    maxSurge?: IntOrString;
    maxUnavailable?: IntOrString;
  };
  type RollingUpdateStatefulSetStrategy = {
    maxUnavailable?: IntOrString;
    partition?: number;
  };
  type StatefulSet = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: StatefulSetSpec;
    status?: StatefulSetStatus;
  };
  type StatefulSetCondition = {
    lastTransitionTime?: Time;
    message?: string;
    reason?: string;
    status: string;
    type: string;
  };
  type StatefulSetOrdinals = {
    start?: number;
  };
  type StatefulSetPersistentVolumeClaimRetentionPolicy = {
    whenDeleted?: string;
    whenScaled?: string;
  };
  type StatefulSetSpec = {
    minReadySeconds?: number;
    ordinals?: StatefulSetOrdinals;
    persistentVolumeClaimRetentionPolicy?: StatefulSetPersistentVolumeClaimRetentionPolicy;
    podManagementPolicy?: "OrderedReady" | "Parallel";
    replicas?: number;
    revisionHistoryLimit?: number;
    selector: LabelSelector;
    serviceName?: string;
    template: PodTemplateSpec;
    updateStrategy?: StatefulSetUpdateStrategy;
    volumeClaimTemplates?: PersistentVolumeClaim[];
  };
  type StatefulSetStatus = {
    availableReplicas?: number;
    collisionCount?: number;
    conditions?: StatefulSetCondition[];
    currentReplicas?: number;
    currentRevision?: string;
    observedGeneration?: number;
    readyReplicas?: number;
    replicas: number;
    updateRevision?: string;
    updatedReplicas?: number;
  };
  type StatefulSetUpdateStrategy = {
    rollingUpdate?: RollingUpdateStatefulSetStrategy;
    type?: "OnDelete" | "RollingUpdate";
  };
  type BoundObjectReference = {
    apiVersion?: string;
    kind?: string;
    name?: string;
    uid?: string;
  };
  type SelfSubjectReview = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    status?: SelfSubjectReviewStatus;
  };
  type SelfSubjectReviewStatus = {
    userInfo?: UserInfo;
  };
  type TokenRequest = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec: TokenRequestSpec;
    status?: TokenRequestStatus;
  };
  type TokenRequestSpec = {
    audiences: string[];
    boundObjectRef?: BoundObjectReference;
    expirationSeconds?: number;
  };
  type TokenRequestStatus = {
    expirationTimestamp: Time;
    token: string;
  };
  type TokenReview = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec: TokenReviewSpec;
    status?: TokenReviewStatus;
  };
  type TokenReviewSpec = {
    audiences?: string[];
    token?: string;
  };
  type TokenReviewStatus = {
    audiences?: string[];
    authenticated?: boolean;
    error?: string;
    user?: UserInfo;
  };
  type UserInfo = {
    extra?: { [key: string]: string[] };
    groups?: string[];
    uid?: string;
    username?: string;
  };
  type FieldSelectorAttributes = {
    rawSelector?: string;
    requirements?: FieldSelectorRequirement[];
  };
  type LabelSelectorAttributes = {
    rawSelector?: string;
    requirements?: LabelSelectorRequirement[];
  };
  type LocalSubjectAccessReview = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec: SubjectAccessReviewSpec;
    status?: SubjectAccessReviewStatus;
  };
  type NonResourceAttributes = {
    path?: string;
    verb?: string;
  };
  type NonResourceRule = {
    nonResourceURLs?: string[];
    verbs: string[];
  };
  type ResourceAttributes = {
    fieldSelector?: FieldSelectorAttributes;
    group?: string;
    labelSelector?: LabelSelectorAttributes;
    name?: string;
    namespace?: string;
    resource?: string;
    subresource?: string;
    verb?: string;
    version?: string;
  };
  type ResourceRule = {
    apiGroups?: string[];
    resourceNames?: string[];
    resources?: string[];
    verbs: string[];
  };
  type SelfSubjectAccessReview = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec: SelfSubjectAccessReviewSpec;
    status?: SubjectAccessReviewStatus;
  };
  type SelfSubjectAccessReviewSpec = {
    nonResourceAttributes?: NonResourceAttributes;
    resourceAttributes?: ResourceAttributes;
  };
  type SelfSubjectRulesReview = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec: SelfSubjectRulesReviewSpec;
    status?: SubjectRulesReviewStatus;
  };
  type SelfSubjectRulesReviewSpec = {
    namespace?: string;
  };
  type SubjectAccessReview = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec: SubjectAccessReviewSpec;
    status?: SubjectAccessReviewStatus;
  };
  type SubjectAccessReviewSpec = {
    extra?: { [key: string]: string[] };
    groups?: string[];
    nonResourceAttributes?: NonResourceAttributes;
    resourceAttributes?: ResourceAttributes;
    uid?: string;
    user?: string;
  };
  type SubjectAccessReviewStatus = {
    allowed: boolean;
    denied?: boolean;
    evaluationError?: string;
    reason?: string;
  };
  type SubjectRulesReviewStatus = {
    evaluationError?: string;
    incomplete: boolean;
    nonResourceRules: NonResourceRule[];
    resourceRules: ResourceRule[];
  };
  type CrossVersionObjectReferenceV1 = {
    apiVersion?: string;
    kind: string;
    name: string;
  };
  type HorizontalPodAutoscalerV1 = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: HorizontalPodAutoscalerSpecV1;
    status?: HorizontalPodAutoscalerStatusV1;
  };
  type HorizontalPodAutoscalerSpecV1 = {
    maxReplicas: number;
    minReplicas?: number;
    scaleTargetRef: CrossVersionObjectReferenceV1;
    targetCPUUtilizationPercentage?: number;
  };
  type HorizontalPodAutoscalerStatusV1 = {
    currentCPUUtilizationPercentage?: number;
    currentReplicas: number;
    desiredReplicas: number;
    lastScaleTime?: Time;
    observedGeneration?: number;
  };
  type Scale = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: ScaleSpec;
    status?: ScaleStatus;
  };
  type ScaleSpec = {
    replicas?: number;
  };
  type ScaleStatus = {
    replicas: number;
    selector?: string;
  };
  type ContainerResourceMetricSource = {
    container: string;
    name: string;
    target: MetricTarget;
  };
  type ContainerResourceMetricStatus = {
    container: string;
    current: MetricValueStatus;
    name: string;
  };
  type CrossVersionObjectReference = {
    apiVersion?: string;
    kind: string;
    name: string;
  };
  type ExternalMetricSource = {
    metric: MetricIdentifier;
    target: MetricTarget;
  };
  type ExternalMetricStatus = {
    current: MetricValueStatus;
    metric: MetricIdentifier;
  };
  type HPAScalingPolicy = {
    periodSeconds: number;
    type: string;
    value: number;
  };
  type HPAScalingRules = {
    policies?: HPAScalingPolicy[];
    selectPolicy?: string;
    stabilizationWindowSeconds?: number;
    tolerance?: Quantity;
  };
  type HorizontalPodAutoscaler = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: HorizontalPodAutoscalerSpec;
    status?: HorizontalPodAutoscalerStatus;
  };
  type HorizontalPodAutoscalerBehavior = {
    scaleDown?: HPAScalingRules;
    scaleUp?: HPAScalingRules;
  };
  type HorizontalPodAutoscalerCondition = {
    lastTransitionTime?: Time;
    message?: string;
    reason?: string;
    status: string;
    type: string;
  };
  type HorizontalPodAutoscalerSpec = {
    behavior?: HorizontalPodAutoscalerBehavior;
    maxReplicas: number;
    metrics?: MetricSpec[];
    minReplicas?: number;
    scaleTargetRef: CrossVersionObjectReference;
  };
  type HorizontalPodAutoscalerStatus = {
    conditions?: HorizontalPodAutoscalerCondition[];
    currentMetrics?: MetricStatus[];
    currentReplicas?: number;
    desiredReplicas: number;
    lastScaleTime?: Time;
    observedGeneration?: number;
  };
  type MetricIdentifier = {
    name: string;
    selector?: LabelSelector;
  };
  type MetricSpec = {
    containerResource?: ContainerResourceMetricSource;
    external?: ExternalMetricSource;
    object?: ObjectMetricSource;
    pods?: PodsMetricSource;
    resource?: ResourceMetricSource;
    type: string;
  };
  type MetricStatus = {
    containerResource?: ContainerResourceMetricStatus;
    external?: ExternalMetricStatus;
    object?: ObjectMetricStatus;
    pods?: PodsMetricStatus;
    resource?: ResourceMetricStatus;
    type: string;
  };
  type MetricTarget = {
    averageUtilization?: number;
    averageValue?: Quantity;
    type: string;
    value?: Quantity;
  };
  type MetricValueStatus = {
    averageUtilization?: number;
    averageValue?: Quantity;
    value?: Quantity;
  };
  type ObjectMetricSource = {
    describedObject: CrossVersionObjectReference;
    metric: MetricIdentifier;
    target: MetricTarget;
  };
  type ObjectMetricStatus = {
    current: MetricValueStatus;
    describedObject: CrossVersionObjectReference;
    metric: MetricIdentifier;
  };
  type PodsMetricSource = {
    metric: MetricIdentifier;
    target: MetricTarget;
  };
  type PodsMetricStatus = {
    current: MetricValueStatus;
    metric: MetricIdentifier;
  };
  type ResourceMetricSource = {
    name: string;
    target: MetricTarget;
  };
  type ResourceMetricStatus = {
    current: MetricValueStatus;
    name: string;
  };
  type CronJob = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: CronJobSpec;
    status?: CronJobStatus;
  };
  type CronJobSpec = {
    concurrencyPolicy?: "Allow" | "Forbid" | "Replace";
    failedJobsHistoryLimit?: number;
    jobTemplate: JobTemplateSpec;
    schedule: string;
    startingDeadlineSeconds?: number;
    successfulJobsHistoryLimit?: number;
    suspend?: boolean;
    timeZone?: string;
  };
  type CronJobStatus = {
    active?: ObjectReference[];
    lastScheduleTime?: Time;
    lastSuccessfulTime?: Time;
  };
  type Job = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: JobSpec;
    status?: JobStatus;
  };
  type JobCondition = {
    lastProbeTime?: Time;
    lastTransitionTime?: Time;
    message?: string;
    reason?: string;
    status: string;
    type: string;
  };
  type JobSpec = {
    activeDeadlineSeconds?: number;
    backoffLimit?: number;
    backoffLimitPerIndex?: number;
    completionMode?: "Indexed" | "NonIndexed";
    completions?: number;
    managedBy?: string;
    manualSelector?: boolean;
    maxFailedIndexes?: number;
    parallelism?: number;
    podFailurePolicy?: PodFailurePolicy;
    podReplacementPolicy?: "Failed" | "TerminatingOrFailed";
    selector?: LabelSelector;
    successPolicy?: SuccessPolicy;
    suspend?: boolean;
    template: PodTemplateSpec;
    ttlSecondsAfterFinished?: number;
  };
  type JobStatus = {
    active?: number;
    completedIndexes?: string;
    completionTime?: Time;
    conditions?: JobCondition[];
    failed?: number;
    failedIndexes?: string;
    ready?: number;
    startTime?: Time;
    succeeded?: number;
    terminating?: number;
    uncountedTerminatedPods?: UncountedTerminatedPods;
  };
  type JobTemplateSpec = {
    metadata?: ObjectMeta;
    spec?: JobSpec;
  };
  type PodFailurePolicy = {
    rules: PodFailurePolicyRule[];
  };
  type PodFailurePolicyOnExitCodesRequirement = {
    containerName?: string;
    operator: "In" | "NotIn";
    values: number[];
  };
  type PodFailurePolicyOnPodConditionsPattern = {
    status: string;
    type: string;
  };
  type PodFailurePolicyRule = {
    action: "Count" | "FailIndex" | "FailJob" | "Ignore";
    onExitCodes?: PodFailurePolicyOnExitCodesRequirement;
    onPodConditions?: PodFailurePolicyOnPodConditionsPattern[];
  };
  type SuccessPolicy = {
    rules: SuccessPolicyRule[];
  };
  type SuccessPolicyRule = {
    succeededCount?: number;
    succeededIndexes?: string;
  };
  type UncountedTerminatedPods = {
    failed?: string[];
    succeeded?: string[];
  };
  type CertificateSigningRequest = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec: CertificateSigningRequestSpec;
    status?: CertificateSigningRequestStatus;
  };
  type CertificateSigningRequestCondition = {
    lastTransitionTime?: Time;
    lastUpdateTime?: Time;
    message?: string;
    reason?: string;
    status: string;
    type: string;
  };
  type CertificateSigningRequestSpec = {
    expirationSeconds?: number;
    extra?: { [key: string]: string[] };
    groups?: string[];
    request: string;
    signerName: string;
    uid?: string;
    usages?: ("any" | "cert sign" | "client auth" | "code signing" | "content commitment" | "crl sign" | "data encipherment" | "decipher only" | "digital signature" | "email protection" | "encipher only" | "ipsec end system" | "ipsec tunnel" | "ipsec user" | "key agreement" | "key encipherment" | "microsoft sgc" | "netscape sgc" | "ocsp signing" | "s/mime" | "server auth" | "signing" | "timestamping")[];
    username?: string;
  };
  type CertificateSigningRequestStatus = {
    certificate?: string;
    conditions?: CertificateSigningRequestCondition[];
  };
  type Lease = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: LeaseSpec;
  };
  type LeaseSpec = {
    acquireTime?: MicroTime;
    holderIdentity?: string;
    leaseDurationSeconds?: number;
    leaseTransitions?: number;
    preferredHolder?: string;
    renewTime?: MicroTime;
    strategy?: string;
  };
  type AWSElasticBlockStoreVolumeSource = {
    fsType?: string;
    partition?: number;
    readOnly?: boolean;
    volumeID: string;
  };
  type Affinity = {
    nodeAffinity?: NodeAffinity;
    podAffinity?: PodAffinity;
    podAntiAffinity?: PodAntiAffinity;
  };
  type AppArmorProfile = {
    localhostProfile?: string;
    type: "Localhost" | "RuntimeDefault" | "Unconfined";
  };
  type AttachedVolume = {
    devicePath: string;
    name: string;
  };
  type AzureDiskVolumeSource = {
    cachingMode?: "None" | "ReadOnly" | "ReadWrite";
    diskName: string;
    diskURI: string;
    fsType?: string;
    kind?: "Dedicated" | "Managed" | "Shared";
    readOnly?: boolean;
  };
  type AzureFilePersistentVolumeSource = {
    readOnly?: boolean;
    secretName: string;
    secretNamespace?: string;
    shareName: string;
  };
  type AzureFileVolumeSource = {
    readOnly?: boolean;
    secretName: string;
    shareName: string;
  };
  type Binding = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    target: ObjectReference;
  };
  type CSIPersistentVolumeSource = {
    controllerExpandSecretRef?: SecretReference;
    controllerPublishSecretRef?: SecretReference;
    driver: string;
    fsType?: string;
    nodeExpandSecretRef?: SecretReference;
    nodePublishSecretRef?: SecretReference;
    nodeStageSecretRef?: SecretReference;
    readOnly?: boolean;
    volumeAttributes?: { [key: string]: string };
    volumeHandle: string;
  };
  type CSIVolumeSource = {
    driver: string;
    fsType?: string;
    nodePublishSecretRef?: LocalObjectReference;
    readOnly?: boolean;
    volumeAttributes?: { [key: string]: string };
  };
  type Capabilities = {
    add?: string[];
    drop?: string[];
  };
  type CephFSPersistentVolumeSource = {
    monitors: string[];
    path?: string;
    readOnly?: boolean;
    secretFile?: string;
    secretRef?: SecretReference;
    user?: string;
  };
  type CephFSVolumeSource = {
    monitors: string[];
    path?: string;
    readOnly?: boolean;
    secretFile?: string;
    secretRef?: LocalObjectReference;
    user?: string;
  };
  type CinderPersistentVolumeSource = {
    fsType?: string;
    readOnly?: boolean;
    secretRef?: SecretReference;
    volumeID: string;
  };
  type CinderVolumeSource = {
    fsType?: string;
    readOnly?: boolean;
    secretRef?: LocalObjectReference;
    volumeID: string;
  };
  type ClientIPConfig = {
    timeoutSeconds?: number;
  };
  type ClusterTrustBundleProjection = {
    labelSelector?: LabelSelector;
    name?: string;
    optional?: boolean;
    path: string;
    signerName?: string;
  };
  type ComponentCondition = {
    error?: string;
    message?: string;
    status: string;
    type: string;
  };
  type ComponentStatus = {
    apiVersion?: string;
    conditions?: ComponentCondition[];
    kind?: string;
    metadata?: ObjectMeta;
  };
  type ConfigMap = {
    apiVersion?: string;
    binaryData?: { [key: string]: string };
    data?: { [key: string]: string };
    immutable?: boolean;
    kind?: string;
    metadata?: ObjectMeta;
  };
  type ConfigMapEnvSource = {
    name?: string;
    optional?: boolean;
  };
  type ConfigMapKeySelector = {
    key: string;
    name?: string;
    optional?: boolean;
  };
  type ConfigMapNodeConfigSource = {
    kubeletConfigKey: string;
    name: string;
    namespace: string;
    resourceVersion?: string;
    uid?: string;
  };
  type ConfigMapProjection = {
    items?: KeyToPath[];
    name?: string;
    optional?: boolean;
  };
  type ConfigMapVolumeSource = {
    defaultMode?: number;
    items?: KeyToPath[];
    name?: string;
    optional?: boolean;
  };
  type Container = {
    args?: string[];
    command?: string[];
    env?: EnvVar[];
    envFrom?: EnvFromSource[];
    image?: string;
    imagePullPolicy?: "Always" | "IfNotPresent" | "Never";
    lifecycle?: Lifecycle;
    livenessProbe?: Probe;
    name: string;
    ports?: ContainerPort[];
    readinessProbe?: Probe;
    resizePolicy?: ContainerResizePolicy[];
    resources?: ResourceRequirements;
    restartPolicy?: string;
    restartPolicyRules?: ContainerRestartRule[];
    securityContext?: SecurityContext;
    startupProbe?: Probe;
    stdin?: boolean;
    stdinOnce?: boolean;
    terminationMessagePath?: string;
    terminationMessagePolicy?: "FallbackToLogsOnError" | "File";
    tty?: boolean;
    volumeDevices?: VolumeDevice[];
    volumeMounts?: VolumeMount[];
    workingDir?: string;
  };
  type ContainerExtendedResourceRequest = {
    containerName: string;
    requestName: string;
    resourceName: string;
  };
  type ContainerImage = {
    names?: string[];
    sizeBytes?: number;
  };
  type ContainerPort = {
    containerPort: number;
    hostIP?: string;
    hostPort?: number;
    name?: string;
    protocol?: "SCTP" | "TCP" | "UDP";
  };
  type ContainerResizePolicy = {
    resourceName: string;
    restartPolicy: string;
  };
  type ContainerRestartRule = {
    action: string;
    exitCodes?: ContainerRestartRuleOnExitCodes;
  };
  type ContainerRestartRuleOnExitCodes = {
    operator: string;
    values?: number[];
  };
  type ContainerState = {
    running?: ContainerStateRunning;
    terminated?: ContainerStateTerminated;
    waiting?: ContainerStateWaiting;
  };
  type ContainerStateRunning = {
    startedAt?: Time;
  };
  type ContainerStateTerminated = {
    containerID?: string;
    exitCode: number;
    finishedAt?: Time;
    message?: string;
    reason?: string;
    signal?: number;
    startedAt?: Time;
  };
  type ContainerStateWaiting = {
    message?: string;
    reason?: string;
  };
  type ContainerStatus = {
    allocatedResources?: { [key: string]: Quantity };
    allocatedResourcesStatus?: ResourceStatus[];
    containerID?: string;
    image: string;
    imageID: string;
    lastState?: ContainerState;
    name: string;
    ready: boolean;
    resources?: ResourceRequirements;
    restartCount: number;
    started?: boolean;
    state?: ContainerState;
    stopSignal?: "SIGABRT" | "SIGALRM" | "SIGBUS" | "SIGCHLD" | "SIGCLD" | "SIGCONT" | "SIGFPE" | "SIGHUP" | "SIGILL" | "SIGINT" | "SIGIO" | "SIGIOT" | "SIGKILL" | "SIGPIPE" | "SIGPOLL" | "SIGPROF" | "SIGPWR" | "SIGQUIT" | "SIGRTMAX" | "SIGRTMAX-1" | "SIGRTMAX-10" | "SIGRTMAX-11" | "SIGRTMAX-12" | "SIGRTMAX-13" | "SIGRTMAX-14" | "SIGRTMAX-2" | "SIGRTMAX-3" | "SIGRTMAX-4" | "SIGRTMAX-5" | "SIGRTMAX-6" | "SIGRTMAX-7" | "SIGRTMAX-8" | "SIGRTMAX-9" | "SIGRTMIN" | "SIGRTMIN+1" | "SIGRTMIN+10" | "SIGRTMIN+11" | "SIGRTMIN+12" | "SIGRTMIN+13" | "SIGRTMIN+14" | "SIGRTMIN+15" | "SIGRTMIN+2" | "SIGRTMIN+3" | "SIGRTMIN+4" | "SIGRTMIN+5" | "SIGRTMIN+6" | "SIGRTMIN+7" | "SIGRTMIN+8" | "SIGRTMIN+9" | "SIGSEGV" | "SIGSTKFLT" | "SIGSTOP" | "SIGSYS" | "SIGTERM" | "SIGTRAP" | "SIGTSTP" | "SIGTTIN" | "SIGTTOU" | "SIGURG" | "SIGUSR1" | "SIGUSR2" | "SIGVTALRM" | "SIGWINCH" | "SIGXCPU" | "SIGXFSZ";
    user?: ContainerUser;
    volumeMounts?: VolumeMountStatus[];
  };
  type ContainerUser = {
    linux?: LinuxContainerUser;
  };
  type DaemonEndpoint = {
    Port: number;
  };
  type DownwardAPIProjection = {
    items?: DownwardAPIVolumeFile[];
  };
  type DownwardAPIVolumeFile = {
    fieldRef?: ObjectFieldSelector;
    mode?: number;
    path: string;
    resourceFieldRef?: ResourceFieldSelector;
  };
  type DownwardAPIVolumeSource = {
    defaultMode?: number;
    items?: DownwardAPIVolumeFile[];
  };
  type EmptyDirVolumeSource = {
    medium?: string;
    sizeLimit?: Quantity;
  };
  type EndpointAddress = {
    hostname?: string;
    ip: string;
    nodeName?: string;
    targetRef?: ObjectReference;
  };
  type EndpointPort = {
    appProtocol?: string;
    name?: string;
    port: number;
    protocol?: "SCTP" | "TCP" | "UDP";
  };
  type EndpointSubset = {
    addresses?: EndpointAddress[];
    notReadyAddresses?: EndpointAddress[];
    ports?: EndpointPort[];
  };
  type Endpoints = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    subsets?: EndpointSubset[];
  };
  type EnvFromSource = {
    configMapRef?: ConfigMapEnvSource;
    prefix?: string;
    secretRef?: SecretEnvSource;
  };
  type EnvVar = {
    name: string;
    value?: string;
    valueFrom?: EnvVarSource;
  };
  type EnvVarSource = {
    configMapKeyRef?: ConfigMapKeySelector;
    fieldRef?: ObjectFieldSelector;
    fileKeyRef?: FileKeySelector;
    resourceFieldRef?: ResourceFieldSelector;
    secretKeyRef?: SecretKeySelector;
  };
  type EphemeralContainer = {
    args?: string[];
    command?: string[];
    env?: EnvVar[];
    envFrom?: EnvFromSource[];
    image?: string;
    imagePullPolicy?: "Always" | "IfNotPresent" | "Never";
    lifecycle?: Lifecycle;
    livenessProbe?: Probe;
    name: string;
    ports?: ContainerPort[];
    readinessProbe?: Probe;
    resizePolicy?: ContainerResizePolicy[];
    resources?: ResourceRequirements;
    restartPolicy?: string;
    restartPolicyRules?: ContainerRestartRule[];
    securityContext?: SecurityContext;
    startupProbe?: Probe;
    stdin?: boolean;
    stdinOnce?: boolean;
    targetContainerName?: string;
    terminationMessagePath?: string;
    terminationMessagePolicy?: "FallbackToLogsOnError" | "File";
    tty?: boolean;
    volumeDevices?: VolumeDevice[];
    volumeMounts?: VolumeMount[];
    workingDir?: string;
  };
  type EphemeralVolumeSource = {
    volumeClaimTemplate?: PersistentVolumeClaimTemplate;
  };
  type CoreEvent = {
    action?: string;
    apiVersion?: string;
    count?: number;
    eventTime?: MicroTime;
    firstTimestamp?: Time;
    involvedObject: ObjectReference;
    kind?: string;
    lastTimestamp?: Time;
    message?: string;
    metadata: ObjectMeta;
    reason?: string;
    related?: ObjectReference;
    reportingComponent?: string;
    reportingInstance?: string;
    series?: CoreEventSeries;
    source?: EventSource;
    type?: string;
  };
  type CoreEventSeries = {
    count?: number;
    lastObservedTime?: MicroTime;
  };
  type EventSource = {
    component?: string;
    host?: string;
  };
  type ExecAction = {
    command?: string[];
  };
  type FCVolumeSource = {
    fsType?: string;
    lun?: number;
    readOnly?: boolean;
    targetWWNs?: string[];
    wwids?: string[];
  };
  type FileKeySelector = {
    key: string;
    optional?: boolean;
    path: string;
    volumeName: string;
  };
  type FlexPersistentVolumeSource = {
    driver: string;
    fsType?: string;
    options?: { [key: string]: string };
    readOnly?: boolean;
    secretRef?: SecretReference;
  };
  type FlexVolumeSource = {
    driver: string;
    fsType?: string;
    options?: { [key: string]: string };
    readOnly?: boolean;
    secretRef?: LocalObjectReference;
  };
  type FlockerVolumeSource = {
    datasetName?: string;
    datasetUUID?: string;
  };
  type GCEPersistentDiskVolumeSource = {
    fsType?: string;
    partition?: number;
    pdName: string;
    readOnly?: boolean;
  };
  type GRPCAction = {
    port: number;
    service?: string;
  };
  type GitRepoVolumeSource = {
    directory?: string;
    repository: string;
    revision?: string;
  };
  type GlusterfsPersistentVolumeSource = {
    endpoints: string;
    endpointsNamespace?: string;
    path: string;
    readOnly?: boolean;
  };
  type GlusterfsVolumeSource = {
    endpoints: string;
    path: string;
    readOnly?: boolean;
  };
  type HTTPGetAction = {
    host?: string;
    httpHeaders?: HTTPHeader[];
    path?: string;
    port: IntOrString;
    scheme?: "HTTP" | "HTTPS";
  };
  type HTTPHeader = {
    name: string;
    value: string;
  };
  type HostAlias = {
    hostnames?: string[];
    ip: string;
  };
  type HostIP = {
    ip: string;
  };
  type HostPathVolumeSource = {
    path: string;
    type?: "" | "BlockDevice" | "CharDevice" | "Directory" | "DirectoryOrCreate" | "File" | "FileOrCreate" | "Socket";
  };
  type ISCSIPersistentVolumeSource = {
    chapAuthDiscovery?: boolean;
    chapAuthSession?: boolean;
    fsType?: string;
    initiatorName?: string;
    iqn: string;
    iscsiInterface?: string;
    lun: number;
    portals?: string[];
    readOnly?: boolean;
    secretRef?: SecretReference;
    targetPortal: string;
  };
  type ISCSIVolumeSource = {
    chapAuthDiscovery?: boolean;
    chapAuthSession?: boolean;
    fsType?: string;
    initiatorName?: string;
    iqn: string;
    iscsiInterface?: string;
    lun: number;
    portals?: string[];
    readOnly?: boolean;
    secretRef?: LocalObjectReference;
    targetPortal: string;
  };
  type ImageVolumeSource = {
    pullPolicy?: "Always" | "IfNotPresent" | "Never";
    reference?: string;
  };
  type KeyToPath = {
    key: string;
    mode?: number;
    path: string;
  };
  type Lifecycle = {
    postStart?: LifecycleHandler;
    preStop?: LifecycleHandler;
    stopSignal?: "SIGABRT" | "SIGALRM" | "SIGBUS" | "SIGCHLD" | "SIGCLD" | "SIGCONT" | "SIGFPE" | "SIGHUP" | "SIGILL" | "SIGINT" | "SIGIO" | "SIGIOT" | "SIGKILL" | "SIGPIPE" | "SIGPOLL" | "SIGPROF" | "SIGPWR" | "SIGQUIT" | "SIGRTMAX" | "SIGRTMAX-1" | "SIGRTMAX-10" | "SIGRTMAX-11" | "SIGRTMAX-12" | "SIGRTMAX-13" | "SIGRTMAX-14" | "SIGRTMAX-2" | "SIGRTMAX-3" | "SIGRTMAX-4" | "SIGRTMAX-5" | "SIGRTMAX-6" | "SIGRTMAX-7" | "SIGRTMAX-8" | "SIGRTMAX-9" | "SIGRTMIN" | "SIGRTMIN+1" | "SIGRTMIN+10" | "SIGRTMIN+11" | "SIGRTMIN+12" | "SIGRTMIN+13" | "SIGRTMIN+14" | "SIGRTMIN+15" | "SIGRTMIN+2" | "SIGRTMIN+3" | "SIGRTMIN+4" | "SIGRTMIN+5" | "SIGRTMIN+6" | "SIGRTMIN+7" | "SIGRTMIN+8" | "SIGRTMIN+9" | "SIGSEGV" | "SIGSTKFLT" | "SIGSTOP" | "SIGSYS" | "SIGTERM" | "SIGTRAP" | "SIGTSTP" | "SIGTTIN" | "SIGTTOU" | "SIGURG" | "SIGUSR1" | "SIGUSR2" | "SIGVTALRM" | "SIGWINCH" | "SIGXCPU" | "SIGXFSZ";
  };
  type LifecycleHandler = {
    exec?: ExecAction;
    httpGet?: HTTPGetAction;
    sleep?: SleepAction;
    tcpSocket?: TCPSocketAction;
  };
  type LimitRange = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: LimitRangeSpec;
  };
  type LimitRangeItem = {
    default?: { [key: string]: Quantity };
    defaultRequest?: { [key: string]: Quantity };
    max?: { [key: string]: Quantity };
    maxLimitRequestRatio?: { [key: string]: Quantity };
    min?: { [key: string]: Quantity };
    type: string;
  };
  type LimitRangeSpec = {
    limits: LimitRangeItem[];
  };
  type LinuxContainerUser = {
    gid: number;
    supplementalGroups?: number[];
    uid: number;
  };
  type LoadBalancerIngress = {
    hostname?: string;
    ip?: string;
    ipMode?: string;
    ports?: PortStatus[];
  };
  type LoadBalancerStatus = {
    ingress?: LoadBalancerIngress[];
  };
  type LocalObjectReference = {
    name?: string;
  };
  type LocalVolumeSource = {
    fsType?: string;
    path: string;
  };
  type ModifyVolumeStatus = {
    status: "InProgress" | "Infeasible" | "Pending";
    targetVolumeAttributesClassName?: string;
  };
  type NFSVolumeSource = {
    path: string;
    readOnly?: boolean;
    server: string;
  };
  type Namespace = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: NamespaceSpec;
    status?: NamespaceStatus;
  };
  type NamespaceCondition = {
    lastTransitionTime?: Time;
    message?: string;
    reason?: string;
    status: string;
    type: string;
  };
  type NamespaceSpec = {
    finalizers?: string[];
  };
  type NamespaceStatus = {
    conditions?: NamespaceCondition[];
    phase?: "Active" | "Terminating";
  };
  type Node = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: NodeSpec;
    status?: NodeStatus;
  };
  type NodeAddress = {
    address: string;
    type: string;
  };
  type NodeAffinity = {
    preferredDuringSchedulingIgnoredDuringExecution?: PreferredSchedulingTerm[];
    requiredDuringSchedulingIgnoredDuringExecution?: NodeSelector;
  };
  type NodeCondition = {
    lastHeartbeatTime?: Time;
    lastTransitionTime?: Time;
    message?: string;
    reason?: string;
    status: string;
    type: string;
  };
  type NodeConfigSource = {
    configMap?: ConfigMapNodeConfigSource;
  };
  type NodeConfigStatus = {
    active?: NodeConfigSource;
    assigned?: NodeConfigSource;
    error?: string;
    lastKnownGood?: NodeConfigSource;
  };
  type NodeDaemonEndpoints = {
    kubeletEndpoint?: DaemonEndpoint;
  };
  type NodeFeatures = {
    supplementalGroupsPolicy?: boolean;
  };
  type NodeRuntimeHandler = {
    features?: NodeRuntimeHandlerFeatures;
    name?: string;
  };
  type NodeRuntimeHandlerFeatures = {
    recursiveReadOnlyMounts?: boolean;
    userNamespaces?: boolean;
  };
  type NodeSelector = {
    nodeSelectorTerms: NodeSelectorTerm[];
  };
  type NodeSelectorRequirement = {
    key: string;
    operator: "DoesNotExist" | "Exists" | "Gt" | "In" | "Lt" | "NotIn";
    values?: string[];
  };
  type NodeSelectorTerm = {
    matchExpressions?: NodeSelectorRequirement[];
    matchFields?: NodeSelectorRequirement[];
  };
  type NodeSpec = {
    configSource?: NodeConfigSource;
    externalID?: string;
    podCIDR?: string;
    podCIDRs?: string[];
    providerID?: string;
    taints?: Taint[];
    unschedulable?: boolean;
  };
  type NodeStatus = {
    addresses?: NodeAddress[];
    allocatable?: { [key: string]: Quantity };
    capacity?: { [key: string]: Quantity };
    conditions?: NodeCondition[];
    config?: NodeConfigStatus;
    daemonEndpoints?: NodeDaemonEndpoints;
    features?: NodeFeatures;
    images?: ContainerImage[];
    nodeInfo?: NodeSystemInfo;
    phase?: "Pending" | "Running" | "Terminated";
    runtimeHandlers?: NodeRuntimeHandler[];
    volumesAttached?: AttachedVolume[];
    volumesInUse?: string[];
  };
  type NodeSwapStatus = {
    capacity?: number;
  };
  type NodeSystemInfo = {
    architecture: string;
    bootID: string;
    containerRuntimeVersion: string;
    kernelVersion: string;
    kubeProxyVersion: string;
    kubeletVersion: string;
    machineID: string;
    operatingSystem: string;
    osImage: string;
    swap?: NodeSwapStatus;
    systemUUID: string;
  };
  type ObjectFieldSelector = {
    apiVersion?: string;
    fieldPath: string;
  };
  type ObjectReference = {
    apiVersion?: string;
    fieldPath?: string;
    kind?: string;
    name?: string;
    namespace?: string;
    resourceVersion?: string;
    uid?: string;
  };
  type PersistentVolume = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: PersistentVolumeSpec;
    status?: PersistentVolumeStatus;
  };
  type PersistentVolumeClaim = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: PersistentVolumeClaimSpec;
    status?: PersistentVolumeClaimStatus;
  };
  type PersistentVolumeClaimCondition = {
    lastProbeTime?: Time;
    lastTransitionTime?: Time;
    message?: string;
    reason?: string;
    status: string;
    type: string;
  };
  type PersistentVolumeClaimSpec = {
    accessModes?: ("ReadOnlyMany" | "ReadWriteMany" | "ReadWriteOnce" | "ReadWriteOncePod")[];
    dataSource?: TypedLocalObjectReference;
    dataSourceRef?: TypedObjectReference;
    resources?: VolumeResourceRequirements;
    selector?: LabelSelector;
    storageClassName?: string;
    volumeAttributesClassName?: string;
    volumeMode?: "Block" | "Filesystem";
    volumeName?: string;
  };
  type PersistentVolumeClaimStatus = {
    accessModes?: ("ReadOnlyMany" | "ReadWriteMany" | "ReadWriteOnce" | "ReadWriteOncePod")[];
    allocatedResourceStatuses?: { [key: string]: "ControllerResizeInProgress" | "ControllerResizeInfeasible" | "NodeResizeInProgress" | "NodeResizeInfeasible" | "NodeResizePending" };
    allocatedResources?: { [key: string]: Quantity };
    capacity?: { [key: string]: Quantity };
    conditions?: PersistentVolumeClaimCondition[];
    currentVolumeAttributesClassName?: string;
    modifyVolumeStatus?: ModifyVolumeStatus;
    phase?: "Bound" | "Lost" | "Pending";
  };
  type PersistentVolumeClaimTemplate = {
    metadata?: ObjectMeta;
    spec: PersistentVolumeClaimSpec;
  };
  type PersistentVolumeClaimVolumeSource = {
    claimName: string;
    readOnly?: boolean;
  };
  type PersistentVolumeSpec = {
    accessModes?: ("ReadOnlyMany" | "ReadWriteMany" | "ReadWriteOnce" | "ReadWriteOncePod")[];
    awsElasticBlockStore?: AWSElasticBlockStoreVolumeSource;
    azureDisk?: AzureDiskVolumeSource;
    azureFile?: AzureFilePersistentVolumeSource;
    capacity?: { [key: string]: Quantity };
    cephfs?: CephFSPersistentVolumeSource;
    cinder?: CinderPersistentVolumeSource;
    claimRef?: ObjectReference;
    csi?: CSIPersistentVolumeSource;
    fc?: FCVolumeSource;
    flexVolume?: FlexPersistentVolumeSource;
    flocker?: FlockerVolumeSource;
    gcePersistentDisk?: GCEPersistentDiskVolumeSource;
    glusterfs?: GlusterfsPersistentVolumeSource;
    hostPath?: HostPathVolumeSource;
    iscsi?: ISCSIPersistentVolumeSource;
    local?: LocalVolumeSource;
    mountOptions?: string[];
    nfs?: NFSVolumeSource;
    nodeAffinity?: VolumeNodeAffinity;
    persistentVolumeReclaimPolicy?: "Delete" | "Recycle" | "Retain";
    photonPersistentDisk?: PhotonPersistentDiskVolumeSource;
    portworxVolume?: PortworxVolumeSource;
    quobyte?: QuobyteVolumeSource;
    rbd?: RBDPersistentVolumeSource;
    scaleIO?: ScaleIOPersistentVolumeSource;
    storageClassName?: string;
    storageos?: StorageOSPersistentVolumeSource;
    volumeAttributesClassName?: string;
    volumeMode?: "Block" | "Filesystem";
    vsphereVolume?: VsphereVirtualDiskVolumeSource;
  };
  type PersistentVolumeStatus = {
    lastPhaseTransitionTime?: Time;
    message?: string;
    phase?: "Available" | "Bound" | "Failed" | "Pending" | "Released";
    reason?: string;
  };
  type PhotonPersistentDiskVolumeSource = {
    fsType?: string;
    pdID: string;
  };
  type Pod = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: PodSpec;
    status?: PodStatus;
  };
  type PodAffinity = {
    preferredDuringSchedulingIgnoredDuringExecution?: WeightedPodAffinityTerm[];
    requiredDuringSchedulingIgnoredDuringExecution?: PodAffinityTerm[];
  };
  type PodAffinityTerm = {
    labelSelector?: LabelSelector;
    matchLabelKeys?: string[];
    mismatchLabelKeys?: string[];
    namespaceSelector?: LabelSelector;
    namespaces?: string[];
    topologyKey: string;
  };
  type PodAntiAffinity = {
    preferredDuringSchedulingIgnoredDuringExecution?: WeightedPodAffinityTerm[];
    requiredDuringSchedulingIgnoredDuringExecution?: PodAffinityTerm[];
  };
  type PodAttachOptions = {
    apiVersion?: string;
    kind?: string;
    stdin?: boolean;
    stdout?: boolean;
    stderr?: boolean;
    tty?: boolean;
    container?: string;
  };
  type PodCertificateProjection = {
    certificateChainPath?: string;
    credentialBundlePath?: string;
    keyPath?: string;
    keyType: string;
    maxExpirationSeconds?: number;
    signerName: string;
  };
  type PodCondition = {
    lastProbeTime?: Time;
    lastTransitionTime?: Time;
    message?: string;
    observedGeneration?: number;
    reason?: string;
    status: string;
    type: string;
  };
  type PodDNSConfig = {
    nameservers?: string[];
    options?: PodDNSConfigOption[];
    searches?: string[];
  };
  type PodDNSConfigOption = {
    name?: string;
    value?: string;
  };
  type PodExecOptions = {
    apiVersion?: string;
    kind?: string;
    stdin?: boolean;
    stdout?: boolean;
    stderr?: boolean;
    tty?: boolean;
    container?: string;
    command?: string[];
  };
  type PodExtendedResourceClaimStatus = {
    requestMappings: ContainerExtendedResourceRequest[];
    resourceClaimName: string;
  };
  type PodIP = {
    ip: string;
  };
  type PodOS = {
    name: string;
  };
  type PodPortForwardOptions = {
    apiVersion?: string;
    kind?: string;
    ports?: number[];
  };
  type PodReadinessGate = {
    conditionType: string;
  };
  type PodResourceClaim = {
    name: string;
    resourceClaimName?: string;
    resourceClaimTemplateName?: string;
  };
  type PodResourceClaimStatus = {
    name: string;
    resourceClaimName?: string;
  };
  type PodSchedulingGate = {
    name: string;
  };
  type PodSecurityContext = {
    appArmorProfile?: AppArmorProfile;
    fsGroup?: number;
    fsGroupChangePolicy?: "Always" | "OnRootMismatch";
    runAsGroup?: number;
    runAsNonRoot?: boolean;
    runAsUser?: number;
    seLinuxChangePolicy?: string;
    seLinuxOptions?: SELinuxOptions;
    seccompProfile?: SeccompProfile;
    supplementalGroups?: number[];
    supplementalGroupsPolicy?: "Merge" | "Strict";
    sysctls?: Sysctl[];
    windowsOptions?: WindowsSecurityContextOptions;
  };
  type PodSpec = {
    activeDeadlineSeconds?: number;
    affinity?: Affinity;
    automountServiceAccountToken?: boolean;
    containers: Container[];
    dnsConfig?: PodDNSConfig;
    dnsPolicy?: "ClusterFirst" | "ClusterFirstWithHostNet" | "Default" | "None";
    enableServiceLinks?: boolean;
    ephemeralContainers?: EphemeralContainer[];
    hostAliases?: HostAlias[];
    hostIPC?: boolean;
    hostNetwork?: boolean;
    hostPID?: boolean;
    hostUsers?: boolean;
    hostname?: string;
    hostnameOverride?: string;
    imagePullSecrets?: LocalObjectReference[];
    initContainers?: Container[];
    nodeName?: string;
    nodeSelector?: { [key: string]: string };
    os?: PodOS;
    overhead?: { [key: string]: Quantity };
    preemptionPolicy?: "Never" | "PreemptLowerPriority";
    priority?: number;
    priorityClassName?: string;
    readinessGates?: PodReadinessGate[];
    resourceClaims?: PodResourceClaim[];
    resources?: ResourceRequirements;
    restartPolicy?: "Always" | "Never" | "OnFailure";
    runtimeClassName?: string;
    schedulerName?: string;
    schedulingGates?: PodSchedulingGate[];
    securityContext?: PodSecurityContext;
    serviceAccount?: string;
    serviceAccountName?: string;
    setHostnameAsFQDN?: boolean;
    shareProcessNamespace?: boolean;
    subdomain?: string;
    terminationGracePeriodSeconds?: number;
    tolerations?: Toleration[];
    topologySpreadConstraints?: TopologySpreadConstraint[];
    volumes?: Volume[];
  };
  type PodStatus = {
    conditions?: PodCondition[];
    containerStatuses?: ContainerStatus[];
    ephemeralContainerStatuses?: ContainerStatus[];
    extendedResourceClaimStatus?: PodExtendedResourceClaimStatus;
    hostIP?: string;
    hostIPs?: HostIP[];
    initContainerStatuses?: ContainerStatus[];
    message?: string;
    nominatedNodeName?: string;
    observedGeneration?: number;
    phase?: "Failed" | "Pending" | "Running" | "Succeeded" | "Unknown";
    podIP?: string;
    podIPs?: PodIP[];
    qosClass?: "BestEffort" | "Burstable" | "Guaranteed";
    reason?: string;
    resize?: string;
    resourceClaimStatuses?: PodResourceClaimStatus[];
    startTime?: Time;
  };
  type PodTemplate = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    template?: PodTemplateSpec;
  };
  type PodTemplateSpec = {
    metadata?: ObjectMeta;
    spec?: PodSpec;
  };
  type PortStatus = {
    error?: string;
    port: number;
    protocol: "SCTP" | "TCP" | "UDP";
  };
  type PortworxVolumeSource = {
    fsType?: string;
    readOnly?: boolean;
    volumeID: string;
  };
  type PreferredSchedulingTerm = {
    preference: NodeSelectorTerm;
    weight: number;
  };
  type Probe = {
    exec?: ExecAction;
    failureThreshold?: number;
    grpc?: GRPCAction;
    httpGet?: HTTPGetAction;
    initialDelaySeconds?: number;
    periodSeconds?: number;
    successThreshold?: number;
    tcpSocket?: TCPSocketAction;
    terminationGracePeriodSeconds?: number;
    timeoutSeconds?: number;
  };
  type ProjectedVolumeSource = {
    defaultMode?: number;
    sources?: VolumeProjection[];
  };
  type QuobyteVolumeSource = {
    group?: string;
    readOnly?: boolean;
    registry: string;
    tenant?: string;
    user?: string;
    volume: string;
  };
  type RBDPersistentVolumeSource = {
    fsType?: string;
    image: string;
    keyring?: string;
    monitors: string[];
    pool?: string;
    readOnly?: boolean;
    secretRef?: SecretReference;
    user?: string;
  };
  type RBDVolumeSource = {
    fsType?: string;
    image: string;
    keyring?: string;
    monitors: string[];
    pool?: string;
    readOnly?: boolean;
    secretRef?: LocalObjectReference;
    user?: string;
  };
  type ReplicationController = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: ReplicationControllerSpec;
    status?: ReplicationControllerStatus;
  };
  type ReplicationControllerCondition = {
    lastTransitionTime?: Time;
    message?: string;
    reason?: string;
    status: string;
    type: string;
  };
  type ReplicationControllerSpec = {
    minReadySeconds?: number;
    replicas?: number;
    selector?: { [key: string]: string };
    template?: PodTemplateSpec;
  };
  type ReplicationControllerStatus = {
    availableReplicas?: number;
    conditions?: ReplicationControllerCondition[];
    fullyLabeledReplicas?: number;
    observedGeneration?: number;
    readyReplicas?: number;
    replicas: number;
  };
  type CoreResourceClaim = {
    name: string;
    request?: string;
  };
  type ResourceFieldSelector = {
    containerName?: string;
    divisor?: Quantity;
    resource: string;
  };
  type ResourceHealth = {
    health?: string;
    resourceID: string;
  };
  type ResourceQuota = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: ResourceQuotaSpec;
    status?: ResourceQuotaStatus;
  };
  type ResourceQuotaSpec = {
    hard?: { [key: string]: Quantity };
    scopeSelector?: ScopeSelector;
    scopes?: ("BestEffort" | "CrossNamespacePodAffinity" | "NotBestEffort" | "NotTerminating" | "PriorityClass" | "Terminating" | "VolumeAttributesClass")[];
  };
  type ResourceQuotaStatus = {
    hard?: { [key: string]: Quantity };
    used?: { [key: string]: Quantity };
  };
  type ResourceRequirements = {
    claims?: CoreResourceClaim[];
    limits?: { [key: string]: Quantity };
    requests?: { [key: string]: Quantity };
  };
  type ResourceStatus = {
    name: string;
    resources?: ResourceHealth[];
  };
  type SELinuxOptions = {
    level?: string;
    role?: string;
    type?: string;
    user?: string;
  };
  type ScaleIOPersistentVolumeSource = {
    fsType?: string;
    gateway: string;
    protectionDomain?: string;
    readOnly?: boolean;
    secretRef: SecretReference;
    sslEnabled?: boolean;
    storageMode?: string;
    storagePool?: string;
    system: string;
    volumeName?: string;
  };
  type ScaleIOVolumeSource = {
    fsType?: string;
    gateway: string;
    protectionDomain?: string;
    readOnly?: boolean;
    secretRef: LocalObjectReference;
    sslEnabled?: boolean;
    storageMode?: string;
    storagePool?: string;
    system: string;
    volumeName?: string;
  };
  type ScopeSelector = {
    matchExpressions?: ScopedResourceSelectorRequirement[];
  };
  type ScopedResourceSelectorRequirement = {
    operator: "DoesNotExist" | "Exists" | "In" | "NotIn";
    scopeName: "BestEffort" | "CrossNamespacePodAffinity" | "NotBestEffort" | "NotTerminating" | "PriorityClass" | "Terminating" | "VolumeAttributesClass";
    values?: string[];
  };
  type SeccompProfile = {
    localhostProfile?: string;
    type: "Localhost" | "RuntimeDefault" | "Unconfined";
  };
  type Secret = {
    apiVersion?: string;
    data?: { [key: string]: string };
    immutable?: boolean;
    kind?: string;
    metadata?: ObjectMeta;
    stringData?: { [key: string]: string };
    type?: string;
  };
  type SecretEnvSource = {
    name?: string;
    optional?: boolean;
  };
  type SecretKeySelector = {
    key: string;
    name?: string;
    optional?: boolean;
  };
  type SecretProjection = {
    items?: KeyToPath[];
    name?: string;
    optional?: boolean;
  };
  type SecretReference = {
    name?: string;
    namespace?: string;
  };
  type SecretVolumeSource = {
    defaultMode?: number;
    items?: KeyToPath[];
    optional?: boolean;
    secretName?: string;
  };
  type SecurityContext = {
    allowPrivilegeEscalation?: boolean;
    appArmorProfile?: AppArmorProfile;
    capabilities?: Capabilities;
    privileged?: boolean;
    procMount?: "Default" | "Unmasked";
    readOnlyRootFilesystem?: boolean;
    runAsGroup?: number;
    runAsNonRoot?: boolean;
    runAsUser?: number;
    seLinuxOptions?: SELinuxOptions;
    seccompProfile?: SeccompProfile;
    windowsOptions?: WindowsSecurityContextOptions;
  };
  type Service = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: ServiceSpec;
    status?: ServiceStatus;
  };
  type ServiceAccount = {
    apiVersion?: string;
    automountServiceAccountToken?: boolean;
    imagePullSecrets?: LocalObjectReference[];
    kind?: string;
    metadata?: ObjectMeta;
    secrets?: ObjectReference[];
  };
  type ServiceAccountTokenProjection = {
    audience?: string;
    expirationSeconds?: number;
    path: string;
  };
  type ServicePort = {
    appProtocol?: string;
    name?: string;
    nodePort?: number;
    port: number;
    protocol?: "SCTP" | "TCP" | "UDP";
    targetPort?: IntOrString;
  };
  type ServiceSpec = {
    allocateLoadBalancerNodePorts?: boolean;
    clusterIP?: string;
    clusterIPs?: string[];
    externalIPs?: string[];
    externalName?: string;
    externalTrafficPolicy?: "Cluster" | "Local";
    healthCheckNodePort?: number;
    internalTrafficPolicy?: "Cluster" | "Local";
    ipFamilies?: ("" | "IPv4" | "IPv6")[];
    ipFamilyPolicy?: "PreferDualStack" | "RequireDualStack" | "SingleStack";
    loadBalancerClass?: string;
    loadBalancerIP?: string;
    loadBalancerSourceRanges?: string[];
    ports?: ServicePort[];
    publishNotReadyAddresses?: boolean;
    selector?: { [key: string]: string };
    sessionAffinity?: "ClientIP" | "None";
    sessionAffinityConfig?: SessionAffinityConfig;
    trafficDistribution?: string;
    type?: "ClusterIP" | "ExternalName" | "LoadBalancer" | "NodePort";
  };
  type ServiceStatus = {
    conditions?: Condition[];
    loadBalancer?: LoadBalancerStatus;
  };
  type SessionAffinityConfig = {
    clientIP?: ClientIPConfig;
  };
  type SleepAction = {
    seconds: number;
  };
  type StorageOSPersistentVolumeSource = {
    fsType?: string;
    readOnly?: boolean;
    secretRef?: ObjectReference;
    volumeName?: string;
    volumeNamespace?: string;
  };
  type StorageOSVolumeSource = {
    fsType?: string;
    readOnly?: boolean;
    secretRef?: LocalObjectReference;
    volumeName?: string;
    volumeNamespace?: string;
  };
  type Sysctl = {
    name: string;
    value: string;
  };
  type TCPSocketAction = {
    host?: string;
    port: IntOrString;
  };
  type Taint = {
    effect: "NoExecute" | "NoSchedule" | "PreferNoSchedule";
    key: string;
    timeAdded?: Time;
    value?: string;
  };
  type Toleration = {
    effect?: "NoExecute" | "NoSchedule" | "PreferNoSchedule";
    key?: string;
    operator?: "Equal" | "Exists";
    tolerationSeconds?: number;
    value?: string;
  };
  type TopologySelectorLabelRequirement = {
    key: string;
    values: string[];
  };
  type TopologySelectorTerm = {
    matchLabelExpressions?: TopologySelectorLabelRequirement[];
  };
  type TopologySpreadConstraint = {
    labelSelector?: LabelSelector;
    matchLabelKeys?: string[];
    maxSkew: number;
    minDomains?: number;
    nodeAffinityPolicy?: "Honor" | "Ignore";
    nodeTaintsPolicy?: "Honor" | "Ignore";
    topologyKey: string;
    whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
  };
  type TypedLocalObjectReference = {
    apiGroup?: string;
    kind: string;
    name: string;
  };
  type TypedObjectReference = {
    apiGroup?: string;
    kind: string;
    name: string;
    namespace?: string;
  };
  type Volume = {
    awsElasticBlockStore?: AWSElasticBlockStoreVolumeSource;
    azureDisk?: AzureDiskVolumeSource;
    azureFile?: AzureFileVolumeSource;
    cephfs?: CephFSVolumeSource;
    cinder?: CinderVolumeSource;
    configMap?: ConfigMapVolumeSource;
    csi?: CSIVolumeSource;
    downwardAPI?: DownwardAPIVolumeSource;
    emptyDir?: EmptyDirVolumeSource;
    ephemeral?: EphemeralVolumeSource;
    fc?: FCVolumeSource;
    flexVolume?: FlexVolumeSource;
    flocker?: FlockerVolumeSource;
    gcePersistentDisk?: GCEPersistentDiskVolumeSource;
    gitRepo?: GitRepoVolumeSource;
    glusterfs?: GlusterfsVolumeSource;
    hostPath?: HostPathVolumeSource;
    image?: ImageVolumeSource;
    iscsi?: ISCSIVolumeSource;
    name: string;
    nfs?: NFSVolumeSource;
    persistentVolumeClaim?: PersistentVolumeClaimVolumeSource;
    photonPersistentDisk?: PhotonPersistentDiskVolumeSource;
    portworxVolume?: PortworxVolumeSource;
    projected?: ProjectedVolumeSource;
    quobyte?: QuobyteVolumeSource;
    rbd?: RBDVolumeSource;
    scaleIO?: ScaleIOVolumeSource;
    secret?: SecretVolumeSource;
    storageos?: StorageOSVolumeSource;
    vsphereVolume?: VsphereVirtualDiskVolumeSource;
  };
  type VolumeDevice = {
    devicePath: string;
    name: string;
  };
  type VolumeMount = {
    mountPath: string;
    mountPropagation?: "Bidirectional" | "HostToContainer" | "None";
    name: string;
    readOnly?: boolean;
    recursiveReadOnly?: string;
    subPath?: string;
    subPathExpr?: string;
  };
  type VolumeMountStatus = {
    mountPath: string;
    name: string;
    readOnly?: boolean;
    recursiveReadOnly?: string;
  };
  type VolumeNodeAffinity = {
    required?: NodeSelector;
  };
  type VolumeProjection = {
    clusterTrustBundle?: ClusterTrustBundleProjection;
    configMap?: ConfigMapProjection;
    downwardAPI?: DownwardAPIProjection;
    podCertificate?: PodCertificateProjection;
    secret?: SecretProjection;
    serviceAccountToken?: ServiceAccountTokenProjection;
  };
  type VolumeResourceRequirements = {
    limits?: { [key: string]: Quantity };
    requests?: { [key: string]: Quantity };
  };
  type VsphereVirtualDiskVolumeSource = {
    fsType?: string;
    storagePolicyID?: string;
    storagePolicyName?: string;
    volumePath: string;
  };
  type WeightedPodAffinityTerm = {
    podAffinityTerm: PodAffinityTerm;
    weight: number;
  };
  type WindowsSecurityContextOptions = {
    gmsaCredentialSpec?: string;
    gmsaCredentialSpecName?: string;
    hostProcess?: boolean;
    runAsUserName?: string;
  };
  type Endpoint = {
    addresses: string[];
    conditions?: EndpointConditions;
    deprecatedTopology?: { [key: string]: string };
    hints?: EndpointHints;
    hostname?: string;
    nodeName?: string;
    targetRef?: ObjectReference;
    zone?: string;
  };
  type EndpointConditions = {
    ready?: boolean;
    serving?: boolean;
    terminating?: boolean;
  };
  type EndpointHints = {
    forNodes?: ForNode[];
    forZones?: ForZone[];
  };
  type DiscoveryEndpointPort = {
    appProtocol?: string;
    name?: string;
    port?: number;
    protocol?: "SCTP" | "TCP" | "UDP";
  };
  type EndpointSlice = {
    addressType: "FQDN" | "IPv4" | "IPv6";
    apiVersion?: string;
    endpoints: Endpoint[];
    kind?: string;
    metadata?: ObjectMeta;
    ports?: DiscoveryEndpointPort[];
  };
  type ForNode = {
    name: string;
  };
  type ForZone = {
    name: string;
  };
  type Event = {
    action?: string;
    apiVersion?: string;
    deprecatedCount?: number;
    deprecatedFirstTimestamp?: Time;
    deprecatedLastTimestamp?: Time;
    deprecatedSource?: EventSource;
    eventTime: MicroTime;
    kind?: string;
    metadata?: ObjectMeta;
    note?: string;
    reason?: string;
    regarding?: ObjectReference;
    related?: ObjectReference;
    reportingController?: string;
    reportingInstance?: string;
    series?: EventSeries;
    type?: string;
  };
  type EventSeries = {
    count: number;
    lastObservedTime: MicroTime;
  };
  type ExemptPriorityLevelConfiguration = {
    lendablePercent?: number;
    nominalConcurrencyShares?: number;
  };
  type FlowDistinguisherMethod = {
    type: string;
  };
  type FlowSchema = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: FlowSchemaSpec;
    status?: FlowSchemaStatus;
  };
  type FlowSchemaCondition = {
    lastTransitionTime?: Time;
    message?: string;
    reason?: string;
    status?: string;
    type?: string;
  };
  type FlowSchemaSpec = {
    distinguisherMethod?: FlowDistinguisherMethod;
    matchingPrecedence?: number;
    priorityLevelConfiguration: PriorityLevelConfigurationReference;
    rules?: PolicyRulesWithSubjects[];
  };
  type FlowSchemaStatus = {
    conditions?: FlowSchemaCondition[];
  };
  type GroupSubject = {
    name: string;
  };
  type LimitResponse = {
    queuing?: QueuingConfiguration;
    type: string;
  };
  type LimitedPriorityLevelConfiguration = {
    borrowingLimitPercent?: number;
    lendablePercent?: number;
    limitResponse?: LimitResponse;
    nominalConcurrencyShares?: number;
  };
  type NonResourcePolicyRule = {
    nonResourceURLs: string[];
    verbs: string[];
  };
  type PolicyRulesWithSubjects = {
    nonResourceRules?: NonResourcePolicyRule[];
    resourceRules?: ResourcePolicyRule[];
    subjects: FlowcontrolSubject[];
  };
  type PriorityLevelConfiguration = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: PriorityLevelConfigurationSpec;
    status?: PriorityLevelConfigurationStatus;
  };
  type PriorityLevelConfigurationCondition = {
    lastTransitionTime?: Time;
    message?: string;
    reason?: string;
    status?: string;
    type?: string;
  };
  type PriorityLevelConfigurationReference = {
    name: string;
  };
  type PriorityLevelConfigurationSpec = {
    exempt?: ExemptPriorityLevelConfiguration;
    limited?: LimitedPriorityLevelConfiguration;
    type: string;
  };
  type PriorityLevelConfigurationStatus = {
    conditions?: PriorityLevelConfigurationCondition[];
  };
  type QueuingConfiguration = {
    handSize?: number;
    queueLengthLimit?: number;
    queues?: number;
  };
  type ResourcePolicyRule = {
    apiGroups: string[];
    clusterScope?: boolean;
    namespaces?: string[];
    resources: string[];
    verbs: string[];
  };
  type ServiceAccountSubject = {
    name: string;
    namespace: string;
  };
  type FlowcontrolSubject = {
    group?: GroupSubject;
    kind: string;
    serviceAccount?: ServiceAccountSubject;
    user?: UserSubject;
  };
  type UserSubject = {
    name: string;
  };
  type HTTPIngressPath = {
    backend: IngressBackend;
    path?: string;
    pathType: "Exact" | "ImplementationSpecific" | "Prefix";
  };
  type HTTPIngressRuleValue = {
    paths: HTTPIngressPath[];
  };
  type IPAddress = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: IPAddressSpec;
  };
  type IPAddressSpec = {
    parentRef: ParentReference;
  };
  type IPBlock = {
    cidr: string;
    except?: string[];
  };
  type Ingress = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: IngressSpec;
    status?: IngressStatus;
  };
  type IngressBackend = {
    resource?: TypedLocalObjectReference;
    service?: IngressServiceBackend;
  };
  type IngressClass = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: IngressClassSpec;
  };
  type IngressClassParametersReference = {
    apiGroup?: string;
    kind: string;
    name: string;
    namespace?: string;
    scope?: string;
  };
  type IngressClassSpec = {
    controller?: string;
    parameters?: IngressClassParametersReference;
  };
  type IngressLoadBalancerIngress = {
    hostname?: string;
    ip?: string;
    ports?: IngressPortStatus[];
  };
  type IngressLoadBalancerStatus = {
    ingress?: IngressLoadBalancerIngress[];
  };
  type IngressPortStatus = {
    error?: string;
    port: number;
    protocol: "SCTP" | "TCP" | "UDP";
  };
  type IngressRule = {
    host?: string;
    http?: HTTPIngressRuleValue;
  };
  type IngressServiceBackend = {
    name: string;
    port?: ServiceBackendPort;
  };
  type IngressSpec = {
    defaultBackend?: IngressBackend;
    ingressClassName?: string;
    rules?: IngressRule[];
    tls?: IngressTLS[];
  };
  type IngressStatus = {
    loadBalancer?: IngressLoadBalancerStatus;
  };
  type IngressTLS = {
    hosts?: string[];
    secretName?: string;
  };
  type NetworkPolicy = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: NetworkPolicySpec;
  };
  type NetworkPolicyEgressRule = {
    ports?: NetworkPolicyPort[];
    to?: NetworkPolicyPeer[];
  };
  type NetworkPolicyIngressRule = {
    from?: NetworkPolicyPeer[];
    ports?: NetworkPolicyPort[];
  };
  type NetworkPolicyPeer = {
    ipBlock?: IPBlock;
    namespaceSelector?: LabelSelector;
    podSelector?: LabelSelector;
  };
  type NetworkPolicyPort = {
    endPort?: number;
    port?: IntOrString;
    protocol?: "SCTP" | "TCP" | "UDP";
  };
  type NetworkPolicySpec = {
    egress?: NetworkPolicyEgressRule[];
    ingress?: NetworkPolicyIngressRule[];
    podSelector?: LabelSelector;
    policyTypes?: ("Egress" | "Ingress")[];
  };
  type ParentReference = {
    group?: string;
    name: string;
    namespace?: string;
    resource: string;
  };
  type ServiceBackendPort = {
    name?: string;
    number?: number;
  };
  type ServiceCIDR = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: ServiceCIDRSpec;
    status?: ServiceCIDRStatus;
  };
  type ServiceCIDRSpec = {
    cidrs?: string[];
  };
  type ServiceCIDRStatus = {
    conditions?: Condition[];
  };
  type Overhead = {
    podFixed?: { [key: string]: Quantity };
  };
  type RuntimeClass = {
    apiVersion?: string;
    handler: string;
    kind?: string;
    metadata?: ObjectMeta;
    overhead?: Overhead;
    scheduling?: Scheduling;
  };
  type Scheduling = {
    nodeSelector?: { [key: string]: string };
    tolerations?: Toleration[];
  };
  type Eviction = {
    apiVersion?: string;
    deleteOptions?: DeleteOptions;
    kind?: string;
    metadata?: ObjectMeta;
  };
  type PodDisruptionBudget = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: PodDisruptionBudgetSpec;
    status?: PodDisruptionBudgetStatus;
  };
  type PodDisruptionBudgetSpec = {
    maxUnavailable?: IntOrString;
    minAvailable?: IntOrString;
    selector?: LabelSelector;
    unhealthyPodEvictionPolicy?: "AlwaysAllow" | "IfHealthyBudget";
  };
  type PodDisruptionBudgetStatus = {
    conditions?: Condition[];
    currentHealthy: number;
    desiredHealthy: number;
    disruptedPods?: { [key: string]: Time };
    disruptionsAllowed: number;
    expectedPods: number;
    observedGeneration?: number;
  };
  type AggregationRule = {
    clusterRoleSelectors?: LabelSelector[];
  };
  type ClusterRole = {
    aggregationRule?: AggregationRule;
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    rules?: PolicyRule[];
  };
  type ClusterRoleBinding = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    roleRef: RoleRef;
    subjects?: Subject[];
  };
  type PolicyRule = {
    apiGroups?: string[];
    nonResourceURLs?: string[];
    resourceNames?: string[];
    resources?: string[];
    verbs: string[];
  };
  type Role = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    rules?: PolicyRule[];
  };
  type RoleBinding = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    roleRef: RoleRef;
    subjects?: Subject[];
  };
  type RoleRef = {
    apiGroup: string;
    kind: string;
    name: string;
  };
  type Subject = {
    apiGroup?: string;
    kind: string;
    name: string;
    namespace?: string;
  };
  type AllocatedDeviceStatus = {
    conditions?: Condition[];
    data?: RawExtension;
    device: string;
    driver: string;
    networkData?: NetworkDeviceData;
    pool: string;
    shareID?: string;
  };
  type AllocationResult = {
    allocationTimestamp?: Time;
    devices?: DeviceAllocationResult;
    nodeSelector?: NodeSelector;
  };
  type CELDeviceSelector = {
    expression: string;
  };
  type CapacityRequestPolicy = {
    default?: Quantity;
    validRange?: CapacityRequestPolicyRange;
    validValues?: Quantity[];
  };
  type CapacityRequestPolicyRange = {
    max?: Quantity;
    min: Quantity;
    step?: Quantity;
  };
  type CapacityRequirements = {
    requests?: { [key: string]: Quantity };
  };
  type Counter = {
    value: Quantity;
  };
  type CounterSet = {
    counters: { [key: string]: Counter };
    name: string;
  };
  type Device = {
    allNodes?: boolean;
    allowMultipleAllocations?: boolean;
    attributes?: { [key: string]: DeviceAttribute };
    bindingConditions?: string[];
    bindingFailureConditions?: string[];
    bindsToNode?: boolean;
    capacity?: { [key: string]: DeviceCapacity };
    consumesCounters?: DeviceCounterConsumption[];
    name: string;
    nodeName?: string;
    nodeSelector?: NodeSelector;
    taints?: DeviceTaint[];
  };
  type DeviceAllocationConfiguration = {
    opaque?: OpaqueDeviceConfiguration;
    requests?: string[];
    source: string;
  };
  type DeviceAllocationResult = {
    config?: DeviceAllocationConfiguration[];
    results?: DeviceRequestAllocationResult[];
  };
  type DeviceAttribute = {
    bool?: boolean;
    int?: number;
    string?: string;
    version?: string;
  };
  type DeviceCapacity = {
    requestPolicy?: CapacityRequestPolicy;
    value: Quantity;
  };
  type DeviceClaim = {
    config?: DeviceClaimConfiguration[];
    constraints?: DeviceConstraint[];
    requests?: DeviceRequest[];
  };
  type DeviceClaimConfiguration = {
    opaque?: OpaqueDeviceConfiguration;
    requests?: string[];
  };
  type DeviceClass = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec: DeviceClassSpec;
  };
  type DeviceClassConfiguration = {
    opaque?: OpaqueDeviceConfiguration;
  };
  type DeviceClassSpec = {
    config?: DeviceClassConfiguration[];
    extendedResourceName?: string;
    selectors?: DeviceSelector[];
  };
  type DeviceConstraint = {
    distinctAttribute?: string;
    matchAttribute?: string;
    requests?: string[];
  };
  type DeviceCounterConsumption = {
    counterSet: string;
    counters: { [key: string]: Counter };
  };
  type DeviceRequest = {
    exactly?: ExactDeviceRequest;
    firstAvailable?: DeviceSubRequest[];
    name: string;
  };
  type DeviceRequestAllocationResult = {
    adminAccess?: boolean;
    bindingConditions?: string[];
    bindingFailureConditions?: string[];
    consumedCapacity?: { [key: string]: Quantity };
    device: string;
    driver: string;
    pool: string;
    request: string;
    shareID?: string;
    tolerations?: DeviceToleration[];
  };
  type DeviceSelector = {
    cel?: CELDeviceSelector;
  };
  type DeviceSubRequest = {
    allocationMode?: string;
    capacity?: CapacityRequirements;
    count?: number;
    deviceClassName: string;
    name: string;
    selectors?: DeviceSelector[];
    tolerations?: DeviceToleration[];
  };
  type DeviceTaint = {
    effect: "NoExecute" | "NoSchedule";
    key: string;
    timeAdded?: Time;
    value?: string;
  };
  type DeviceToleration = {
    effect?: "NoExecute" | "NoSchedule";
    key?: string;
    operator?: "Equal" | "Exists";
    tolerationSeconds?: number;
    value?: string;
  };
  type ExactDeviceRequest = {
    adminAccess?: boolean;
    allocationMode?: string;
    capacity?: CapacityRequirements;
    count?: number;
    deviceClassName: string;
    selectors?: DeviceSelector[];
    tolerations?: DeviceToleration[];
  };
  type NetworkDeviceData = {
    hardwareAddress?: string;
    interfaceName?: string;
    ips?: string[];
  };
  type OpaqueDeviceConfiguration = {
    driver: string;
    parameters: RawExtension;
  };
  type ResourceClaim = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec: ResourceClaimSpec;
    status?: ResourceClaimStatus;
  };
  type ResourceClaimConsumerReference = {
    apiGroup?: string;
    name: string;
    resource: string;
    uid: string;
  };
  type ResourceClaimSpec = {
    devices?: DeviceClaim;
  };
  type ResourceClaimStatus = {
    allocation?: AllocationResult;
    devices?: AllocatedDeviceStatus[];
    reservedFor?: ResourceClaimConsumerReference[];
  };
  type ResourceClaimTemplate = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec: ResourceClaimTemplateSpec;
  };
  type ResourceClaimTemplateSpec = {
    metadata?: ObjectMeta;
    spec: ResourceClaimSpec;
  };
  type ResourcePool = {
    generation: number;
    name: string;
    resourceSliceCount: number;
  };
  type ResourceSlice = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec: ResourceSliceSpec;
  };
  type ResourceSliceSpec = {
    allNodes?: boolean;
    devices?: Device[];
    driver: string;
    nodeName?: string;
    nodeSelector?: NodeSelector;
    perDeviceNodeSelection?: boolean;
    pool: ResourcePool;
    sharedCounters?: CounterSet[];
  };
  type PriorityClass = {
    apiVersion?: string;
    description?: string;
    globalDefault?: boolean;
    kind?: string;
    metadata?: ObjectMeta;
    preemptionPolicy?: "Never" | "PreemptLowerPriority";
    value: number;
  };
  type CSIDriver = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec: CSIDriverSpec;
  };
  type CSIDriverSpec = {
    attachRequired?: boolean;
    fsGroupPolicy?: string;
    nodeAllocatableUpdatePeriodSeconds?: number;
    podInfoOnMount?: boolean;
    requiresRepublish?: boolean;
    seLinuxMount?: boolean;
    storageCapacity?: boolean;
    tokenRequests?: StorageTokenRequest[];
    volumeLifecycleModes?: string[];
  };
  type CSINode = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec: CSINodeSpec;
  };
  type CSINodeDriver = {
    allocatable?: VolumeNodeResources;
    name: string;
    nodeID: string;
    topologyKeys?: string[];
  };
  type CSINodeSpec = {
    drivers: CSINodeDriver[];
  };
  type CSIStorageCapacity = {
    apiVersion?: string;
    capacity?: Quantity;
    kind?: string;
    maximumVolumeSize?: Quantity;
    metadata?: ObjectMeta;
    nodeTopology?: LabelSelector;
    storageClassName: string;
  };
  type StorageClass = {
    allowVolumeExpansion?: boolean;
    allowedTopologies?: TopologySelectorTerm[];
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    mountOptions?: string[];
    parameters?: { [key: string]: string };
    provisioner: string;
    reclaimPolicy?: "Delete" | "Recycle" | "Retain";
    volumeBindingMode?: "Immediate" | "WaitForFirstConsumer";
  };
  type StorageTokenRequest = {
    audience: string;
    expirationSeconds?: number;
  };
  type VolumeAttachment = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec: VolumeAttachmentSpec;
    status?: VolumeAttachmentStatus;
  };
  type VolumeAttachmentSource = {
    inlineVolumeSpec?: PersistentVolumeSpec;
    persistentVolumeName?: string;
  };
  type VolumeAttachmentSpec = {
    attacher: string;
    nodeName: string;
    source: VolumeAttachmentSource;
  };
  type VolumeAttachmentStatus = {
    attachError?: VolumeError;
    attached: boolean;
    attachmentMetadata?: { [key: string]: string };
    detachError?: VolumeError;
  };
  type VolumeAttributesClass = {
    apiVersion?: string;
    driverName: string;
    kind?: string;
    metadata?: ObjectMeta;
    parameters?: { [key: string]: string };
  };
  type VolumeError = {
    errorCode?: number;
    message?: string;
    time?: Time;
  };
  type VolumeNodeResources = {
    count?: number;
  };
  type CustomResourceColumnDefinition = {
    description?: string;
    format?: string;
    jsonPath: string;
    name: string;
    priority?: number;
    type: string;
  };
  type CustomResourceConversion = {
    strategy: string;
    webhook?: WebhookConversion;
  };
  type CustomResourceDefinition = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec: CustomResourceDefinitionSpec;
    status?: CustomResourceDefinitionStatus;
  };
  type CustomResourceDefinitionCondition = {
    lastTransitionTime?: Time;
    message?: string;
    reason?: string;
    status: string;
    type: string;
  };
  type CustomResourceDefinitionNames = {
    categories?: string[];
    kind: string;
    listKind?: string;
    plural: string;
    shortNames?: string[];
    singular?: string;
  };
  type CustomResourceDefinitionSpec = {
    conversion?: CustomResourceConversion;
    group: string;
    names: CustomResourceDefinitionNames;
    preserveUnknownFields?: boolean;
    scope: string;
    versions: CustomResourceDefinitionVersion[];
  };
  type CustomResourceDefinitionStatus = {
    acceptedNames?: CustomResourceDefinitionNames;
    conditions?: CustomResourceDefinitionCondition[];
    storedVersions?: string[];
  };
  type CustomResourceDefinitionVersion = {
    additionalPrinterColumns?: CustomResourceColumnDefinition[];
    deprecated?: boolean;
    deprecationWarning?: string;
    name: string;
    schema?: CustomResourceValidation;
    selectableFields?: SelectableField[];
    served: boolean;
    storage: boolean;
    subresources?: CustomResourceSubresources;
  };
  type CustomResourceSubresourceScale = {
    labelSelectorPath?: string;
    specReplicasPath: string;
    statusReplicasPath: string;
  };
  type CustomResourceSubresourceStatus = unknown;
  type CustomResourceSubresources = {
    scale?: CustomResourceSubresourceScale;
    status?: CustomResourceSubresourceStatus;
  };
  type CustomResourceValidation = {
    openAPIV3Schema?: JSONSchemaProps;
  };
  type ExternalDocumentation = {
    description?: string;
    url?: string;
  };
  type JSON = unknown;
  type JSONSchemaProps = {
    $ref?: string;
    $schema?: string;
    additionalItems?: JSONSchemaPropsOrBool;
    additionalProperties?: JSONSchemaPropsOrBool;
    allOf?: JSONSchemaProps[];
    anyOf?: JSONSchemaProps[];
    default?: JSON;
    definitions?: { [key: string]: JSONSchemaProps };
    dependencies?: { [key: string]: JSONSchemaPropsOrStringArray };
    description?: string;
    enum?: JSON[];
    example?: JSON;
    exclusiveMaximum?: boolean;
    exclusiveMinimum?: boolean;
    externalDocs?: ExternalDocumentation;
    format?: string;
    id?: string;
    items?: JSONSchemaPropsOrArray;
    maxItems?: number;
    maxLength?: number;
    maxProperties?: number;
    maximum?: number;
    minItems?: number;
    minLength?: number;
    minProperties?: number;
    minimum?: number;
    multipleOf?: number;
    not?: JSONSchemaProps;
    nullable?: boolean;
    oneOf?: JSONSchemaProps[];
    pattern?: string;
    patternProperties?: { [key: string]: JSONSchemaProps };
    properties?: { [key: string]: JSONSchemaProps };
    required?: string[];
    title?: string;
    type?: string;
    uniqueItems?: boolean;
    "x-kubernetes-embedded-resource"?: boolean;
    "x-kubernetes-int-or-string"?: boolean;
    "x-kubernetes-list-map-keys"?: string[];
    "x-kubernetes-list-type"?: string;
    "x-kubernetes-map-type"?: string;
    "x-kubernetes-preserve-unknown-fields"?: boolean;
    "x-kubernetes-validations"?: ValidationRule[];
  };
  type JSONSchemaPropsOrArray = unknown;
  type JSONSchemaPropsOrBool = unknown;
  type JSONSchemaPropsOrStringArray = unknown;
  type SelectableField = {
    jsonPath: string;
  };
  type ApiextensionsServiceReference = {
    name: string;
    namespace: string;
    path?: string;
    port?: number;
  };
  type ValidationRule = {
    fieldPath?: string;
    message?: string;
    messageExpression?: string;
    optionalOldSelf?: boolean;
    reason?: "FieldValueDuplicate" | "FieldValueForbidden" | "FieldValueInvalid" | "FieldValueRequired";
    rule: string;
  };
  type ApiextensionsWebhookClientConfig = {
    caBundle?: string;
    service?: ApiextensionsServiceReference;
    url?: string;
  };
  type WebhookConversion = {
    clientConfig?: ApiextensionsWebhookClientConfig;
    conversionReviewVersions: string[];
  };
  type Quantity = string;
  type Condition = {
    lastTransitionTime: Time;
    message: string;
    observedGeneration?: number;
    reason: string;
    status: string;
    type: string;
  };
  type DeleteOptions = {
    apiVersion?: string;
    dryRun?: string[];
    gracePeriodSeconds?: number;
    ignoreStoreReadErrorWithClusterBreakingPotential?: boolean;
    kind?: string;
    orphanDependents?: boolean;
    preconditions?: Preconditions;
    propagationPolicy?: string;
  };
  type FieldSelectorRequirement = {
    key: string;
    operator: string;
    values?: string[];
  };
  type FieldsV1 = unknown;
  type LabelSelector = {
    matchExpressions?: LabelSelectorRequirement[];
    matchLabels?: { [key: string]: string };
  };
  type LabelSelectorRequirement = {
    key: string;
    operator: string;
    values?: string[];
  };
  type ManagedFieldsEntry = {
    apiVersion?: string;
    fieldsType?: string;
    fieldsV1?: FieldsV1;
    manager?: string;
    operation?: string;
    subresource?: string;
    time?: Time;
  };
  type MicroTime = string;
  type ObjectMeta = CoreObjectMeta;
  type OwnerReference = {
    apiVersion: string;
    blockOwnerDeletion?: boolean;
    controller?: boolean;
    kind: string;
    name: string;
    uid: string;
  };
  type Preconditions = {
    resourceVersion?: string;
    uid?: string;
  };
  type Time = string;
  type RawExtension = unknown;
  type IntOrString = number | string;
  type APIService = {
    apiVersion?: string;
    kind?: string;
    metadata?: ObjectMeta;
    spec?: APIServiceSpec;
    status?: APIServiceStatus;
  };
  type APIServiceCondition = {
    lastTransitionTime?: Time;
    message?: string;
    reason?: string;
    status: string;
    type: string;
  };
  type APIServiceSpec = {
    caBundle?: string;
    group?: string;
    groupPriorityMinimum: number;
    insecureSkipTLSVerify?: boolean;
    service?: ServiceReference;
    version?: string;
    versionPriority: number;
  };
  type APIServiceStatus = {
    conditions?: APIServiceCondition[];
  };
  type ServiceReference = {
    name?: string;
    namespace?: string;
    port?: number;
  };
}

/** The type of each built-in kind. A plain name is the preferred version. */
export interface BuiltInKinds {
  Binding: k8s.Binding;
  ComponentStatus: k8s.ComponentStatus;
  ConfigMap: k8s.ConfigMap;
  Endpoints: k8s.Endpoints;
  CoreEvent: k8s.CoreEvent;
  LimitRange: k8s.LimitRange;
  Namespace: k8s.Namespace;
  Node: k8s.Node;
  PersistentVolumeClaim: k8s.PersistentVolumeClaim;
  PersistentVolume: k8s.PersistentVolume;
  Pod: k8s.Pod;
  PodTemplate: k8s.PodTemplate;
  ReplicationController: k8s.ReplicationController;
  ResourceQuota: k8s.ResourceQuota;
  Secret: k8s.Secret;
  ServiceAccount: k8s.ServiceAccount;
  Service: k8s.Service;
  APIService: k8s.APIService;
  ControllerRevision: k8s.ControllerRevision;
  DaemonSet: k8s.DaemonSet;
  Deployment: k8s.Deployment;
  ReplicaSet: k8s.ReplicaSet;
  StatefulSet: k8s.StatefulSet;
  Event: k8s.Event;
  SelfSubjectReview: k8s.SelfSubjectReview;
  TokenReview: k8s.TokenReview;
  LocalSubjectAccessReview: k8s.LocalSubjectAccessReview;
  SelfSubjectAccessReview: k8s.SelfSubjectAccessReview;
  SelfSubjectRulesReview: k8s.SelfSubjectRulesReview;
  SubjectAccessReview: k8s.SubjectAccessReview;
  HorizontalPodAutoscaler: k8s.HorizontalPodAutoscaler;
  HorizontalPodAutoscalerV1: k8s.HorizontalPodAutoscalerV1;
  CronJob: k8s.CronJob;
  Job: k8s.Job;
  CertificateSigningRequest: k8s.CertificateSigningRequest;
  IngressClass: k8s.IngressClass;
  Ingress: k8s.Ingress;
  IPAddress: k8s.IPAddress;
  NetworkPolicy: k8s.NetworkPolicy;
  ServiceCIDR: k8s.ServiceCIDR;
  PodDisruptionBudget: k8s.PodDisruptionBudget;
  ClusterRoleBinding: k8s.ClusterRoleBinding;
  ClusterRole: k8s.ClusterRole;
  RoleBinding: k8s.RoleBinding;
  Role: k8s.Role;
  CSIDriver: k8s.CSIDriver;
  CSINode: k8s.CSINode;
  CSIStorageCapacity: k8s.CSIStorageCapacity;
  StorageClass: k8s.StorageClass;
  VolumeAttachment: k8s.VolumeAttachment;
  VolumeAttributesClass: k8s.VolumeAttributesClass;
  MutatingWebhookConfiguration: k8s.MutatingWebhookConfiguration;
  ValidatingAdmissionPolicy: k8s.ValidatingAdmissionPolicy;
  ValidatingAdmissionPolicyBinding: k8s.ValidatingAdmissionPolicyBinding;
  ValidatingWebhookConfiguration: k8s.ValidatingWebhookConfiguration;
  MutatingAdmissionPolicy: k8s.MutatingAdmissionPolicy;
  MutatingAdmissionPolicyBinding: k8s.MutatingAdmissionPolicyBinding;
  CustomResourceDefinition: k8s.CustomResourceDefinition;
  PriorityClass: k8s.PriorityClass;
  Lease: k8s.Lease;
  RuntimeClass: k8s.RuntimeClass;
  EndpointSlice: k8s.EndpointSlice;
  DeviceClass: k8s.DeviceClass;
  ResourceClaim: k8s.ResourceClaim;
  ResourceClaimTemplate: k8s.ResourceClaimTemplate;
  ResourceSlice: k8s.ResourceSlice;
  FlowSchema: k8s.FlowSchema;
  PriorityLevelConfiguration: k8s.PriorityLevelConfiguration;
  TokenRequest: k8s.TokenRequest;
  Scale: k8s.Scale;
  Eviction: k8s.Eviction;
  PodAttachOptions: k8s.PodAttachOptions;
  PodExecOptions: k8s.PodExecOptions;
  PodPortForwardOptions: k8s.PodPortForwardOptions;
}

export const builtInKinds: Readonly<Record<keyof BuiltInKinds, GroupVersionKind>> = {
  Binding: {"group":"","version":"v1","kind":"Binding"},
  ComponentStatus: {"group":"","version":"v1","kind":"ComponentStatus"},
  ConfigMap: {"group":"","version":"v1","kind":"ConfigMap"},
  Endpoints: {"group":"","version":"v1","kind":"Endpoints"},
  CoreEvent: {"group":"","version":"v1","kind":"Event"},
  LimitRange: {"group":"","version":"v1","kind":"LimitRange"},
  Namespace: {"group":"","version":"v1","kind":"Namespace"},
  Node: {"group":"","version":"v1","kind":"Node"},
  PersistentVolumeClaim: {"group":"","version":"v1","kind":"PersistentVolumeClaim"},
  PersistentVolume: {"group":"","version":"v1","kind":"PersistentVolume"},
  Pod: {"group":"","version":"v1","kind":"Pod"},
  PodTemplate: {"group":"","version":"v1","kind":"PodTemplate"},
  ReplicationController: {"group":"","version":"v1","kind":"ReplicationController"},
  ResourceQuota: {"group":"","version":"v1","kind":"ResourceQuota"},
  Secret: {"group":"","version":"v1","kind":"Secret"},
  ServiceAccount: {"group":"","version":"v1","kind":"ServiceAccount"},
  Service: {"group":"","version":"v1","kind":"Service"},
  APIService: {"group":"apiregistration.k8s.io","version":"v1","kind":"APIService"},
  ControllerRevision: {"group":"apps","version":"v1","kind":"ControllerRevision"},
  DaemonSet: {"group":"apps","version":"v1","kind":"DaemonSet"},
  Deployment: {"group":"apps","version":"v1","kind":"Deployment"},
  ReplicaSet: {"group":"apps","version":"v1","kind":"ReplicaSet"},
  StatefulSet: {"group":"apps","version":"v1","kind":"StatefulSet"},
  Event: {"group":"events.k8s.io","version":"v1","kind":"Event"},
  SelfSubjectReview: {"group":"authentication.k8s.io","version":"v1","kind":"SelfSubjectReview"},
  TokenReview: {"group":"authentication.k8s.io","version":"v1","kind":"TokenReview"},
  LocalSubjectAccessReview: {"group":"authorization.k8s.io","version":"v1","kind":"LocalSubjectAccessReview"},
  SelfSubjectAccessReview: {"group":"authorization.k8s.io","version":"v1","kind":"SelfSubjectAccessReview"},
  SelfSubjectRulesReview: {"group":"authorization.k8s.io","version":"v1","kind":"SelfSubjectRulesReview"},
  SubjectAccessReview: {"group":"authorization.k8s.io","version":"v1","kind":"SubjectAccessReview"},
  HorizontalPodAutoscaler: {"group":"autoscaling","version":"v2","kind":"HorizontalPodAutoscaler"},
  HorizontalPodAutoscalerV1: {"group":"autoscaling","version":"v1","kind":"HorizontalPodAutoscaler"},
  CronJob: {"group":"batch","version":"v1","kind":"CronJob"},
  Job: {"group":"batch","version":"v1","kind":"Job"},
  CertificateSigningRequest: {"group":"certificates.k8s.io","version":"v1","kind":"CertificateSigningRequest"},
  IngressClass: {"group":"networking.k8s.io","version":"v1","kind":"IngressClass"},
  Ingress: {"group":"networking.k8s.io","version":"v1","kind":"Ingress"},
  IPAddress: {"group":"networking.k8s.io","version":"v1","kind":"IPAddress"},
  NetworkPolicy: {"group":"networking.k8s.io","version":"v1","kind":"NetworkPolicy"},
  ServiceCIDR: {"group":"networking.k8s.io","version":"v1","kind":"ServiceCIDR"},
  PodDisruptionBudget: {"group":"policy","version":"v1","kind":"PodDisruptionBudget"},
  ClusterRoleBinding: {"group":"rbac.authorization.k8s.io","version":"v1","kind":"ClusterRoleBinding"},
  ClusterRole: {"group":"rbac.authorization.k8s.io","version":"v1","kind":"ClusterRole"},
  RoleBinding: {"group":"rbac.authorization.k8s.io","version":"v1","kind":"RoleBinding"},
  Role: {"group":"rbac.authorization.k8s.io","version":"v1","kind":"Role"},
  CSIDriver: {"group":"storage.k8s.io","version":"v1","kind":"CSIDriver"},
  CSINode: {"group":"storage.k8s.io","version":"v1","kind":"CSINode"},
  CSIStorageCapacity: {"group":"storage.k8s.io","version":"v1","kind":"CSIStorageCapacity"},
  StorageClass: {"group":"storage.k8s.io","version":"v1","kind":"StorageClass"},
  VolumeAttachment: {"group":"storage.k8s.io","version":"v1","kind":"VolumeAttachment"},
  VolumeAttributesClass: {"group":"storage.k8s.io","version":"v1","kind":"VolumeAttributesClass"},
  MutatingWebhookConfiguration: {"group":"admissionregistration.k8s.io","version":"v1","kind":"MutatingWebhookConfiguration"},
  ValidatingAdmissionPolicy: {"group":"admissionregistration.k8s.io","version":"v1","kind":"ValidatingAdmissionPolicy"},
  ValidatingAdmissionPolicyBinding: {"group":"admissionregistration.k8s.io","version":"v1","kind":"ValidatingAdmissionPolicyBinding"},
  ValidatingWebhookConfiguration: {"group":"admissionregistration.k8s.io","version":"v1","kind":"ValidatingWebhookConfiguration"},
  MutatingAdmissionPolicy: {"group":"admissionregistration.k8s.io","version":"v1beta1","kind":"MutatingAdmissionPolicy"},
  MutatingAdmissionPolicyBinding: {"group":"admissionregistration.k8s.io","version":"v1beta1","kind":"MutatingAdmissionPolicyBinding"},
  CustomResourceDefinition: {"group":"apiextensions.k8s.io","version":"v1","kind":"CustomResourceDefinition"},
  PriorityClass: {"group":"scheduling.k8s.io","version":"v1","kind":"PriorityClass"},
  Lease: {"group":"coordination.k8s.io","version":"v1","kind":"Lease"},
  RuntimeClass: {"group":"node.k8s.io","version":"v1","kind":"RuntimeClass"},
  EndpointSlice: {"group":"discovery.k8s.io","version":"v1","kind":"EndpointSlice"},
  DeviceClass: {"group":"resource.k8s.io","version":"v1","kind":"DeviceClass"},
  ResourceClaim: {"group":"resource.k8s.io","version":"v1","kind":"ResourceClaim"},
  ResourceClaimTemplate: {"group":"resource.k8s.io","version":"v1","kind":"ResourceClaimTemplate"},
  ResourceSlice: {"group":"resource.k8s.io","version":"v1","kind":"ResourceSlice"},
  FlowSchema: {"group":"flowcontrol.apiserver.k8s.io","version":"v1","kind":"FlowSchema"},
  PriorityLevelConfiguration: {"group":"flowcontrol.apiserver.k8s.io","version":"v1","kind":"PriorityLevelConfiguration"},
  TokenRequest: {"group":"authentication.k8s.io","version":"v1","kind":"TokenRequest"},
  Scale: {"group":"autoscaling","version":"v1","kind":"Scale"},
  Eviction: {"group":"policy","version":"v1","kind":"Eviction"},
  PodAttachOptions: {"group":"","version":"v1","kind":"PodAttachOptions"},
  PodExecOptions: {"group":"","version":"v1","kind":"PodExecOptions"},
  PodPortForwardOptions: {"group":"","version":"v1","kind":"PodPortForwardOptions"},
};
