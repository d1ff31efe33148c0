# Valid manifests for the differential test to mutate. Between them they should use every struct that people write.
apiVersion: v1
kind: Pod
metadata:
  name: containers
  labels: { app: web, example.com/tier: front }
  annotations: { note: text }
  finalizers: [example.com/cleanup]
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: "1234", controller: true }]
spec:
  activeDeadlineSeconds: 100
  resourceClaims: [{ name: gpu, resourceClaimName: gpu }]
  volumes: [{ name: data, emptyDir: { sizeLimit: 1Gi } }, { name: disk, persistentVolumeClaim: { claimName: disk } }]
  initContainers:
    - { name: setup, image: "setup:1" }
    - {
        name: proxy,
        image: "proxy:1",
        restartPolicy: Always,
        startupProbe: { grpc: { port: 9000 } },
        ports: [{ containerPort: 9000 }],
      }
  containers:
    - name: web
      image: web:1
      ports: [{ name: http, containerPort: 80, hostPort: 8080 }, { name: dns, containerPort: 53, protocol: UDP }]
      env:
        - { name: MODE, value: fast }
        - { name: NODE, valueFrom: { fieldRef: { fieldPath: spec.nodeName } } }
        - { name: APP, valueFrom: { fieldRef: { fieldPath: "metadata.labels['app']" } } }
        - { name: CPU, valueFrom: { resourceFieldRef: { resource: limits.cpu, divisor: 1m } } }
        - { name: KEY, valueFrom: { secretKeyRef: { name: keys, key: key } } }
        - { name: URL, valueFrom: { configMapKeyRef: { name: settings, key: url } } }
      envFrom: [{ prefix: APP_, configMapRef: { name: settings } }, { secretRef: { name: keys } }]
      resources:
        requests: { cpu: 100m, memory: 64Mi, example.com/gpu: 1 }
        limits: { cpu: 1, memory: 128Mi, example.com/gpu: 1, hugepages-2Mi: 4Mi }
        claims: [{ name: gpu }]
      resizePolicy: [{ resourceName: memory, restartPolicy: RestartContainer }]
      volumeMounts: [{ name: data, mountPath: /data, subPath: web, readOnly: true, recursiveReadOnly: Enabled }]
      volumeDevices: [{ name: disk, devicePath: /dev/disk }]
      livenessProbe: { httpGet: { port: http, httpHeaders: [{ name: Accept, value: text }] } }
      readinessProbe: { tcpSocket: { port: 80 } }
      lifecycle: { postStart: { exec: { command: [warm] } }, preStop: { sleep: { seconds: 5 } } }
---
apiVersion: v1
kind: Pod
metadata: { name: scheduling, labels: { app: web } }
spec:
  containers: [{ name: web, image: "web:1", resources: { limits: { cpu: 1 } } }]
  resources: { requests: { cpu: 1, memory: 1Gi }, limits: { cpu: 2 } }
  schedulingGates: [{ name: example.com/quota }]
  readinessGates: [{ conditionType: example.com/ready }]
  nodeSelector: { kubernetes.io/os: linux }
  tolerations:
    [{ key: pool, value: web, effect: NoSchedule }, { operator: Exists, effect: NoExecute, tolerationSeconds: 5 }]
  topologySpreadConstraints:
    - {
        maxSkew: 1,
        topologyKey: zone,
        whenUnsatisfiable: DoNotSchedule,
        minDomains: 2,
        labelSelector: { matchLabels: { app: web } },
        matchLabelKeys: [hash],
      }
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{ key: zone, operator: In, values: [a] }]
            matchFields: [{ key: metadata.name, operator: NotIn, values: [node-1] }]
      preferredDuringSchedulingIgnoredDuringExecution:
        - { weight: 1, preference: { matchExpressions: [{ key: cores, operator: Gt, values: ["4"] }] } }
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - {
            topologyKey: zone,
            namespaces: [shop],
            labelSelector: { matchLabels: { app: db } },
            mismatchLabelKeys: [tenant],
          }
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 50
          podAffinityTerm:
            {
              topologyKey: zone,
              matchLabelKeys: [hash],
              labelSelector: { matchExpressions: [{ key: app, operator: Exists }] },
            }
---
apiVersion: v1
kind: Pod
metadata: { name: security, annotations: { seccomp.security.alpha.kubernetes.io/pod: runtime/default } }
spec:
  os: { name: linux }
  hostUsers: false
  hostname: web
  dnsPolicy: None
  dnsConfig: { nameservers: [192.0.2.1], searches: [example.com], options: [{ name: ndots, value: "2" }] }
  hostAliases: [{ ip: 192.0.2.2, hostnames: [db.example.com] }]
  imagePullSecrets: [{ name: registry }]
  securityContext:
    {
      runAsUser: 1,
      fsGroup: 2,
      supplementalGroups: [3],
      seccompProfile: { type: RuntimeDefault },
      sysctls: [{ name: net.core.somaxconn, value: "1" }, { name: kernel.shmmax, value: "1" }],
    }
  containers:
    - name: web
      image: web:1
      securityContext:
        {
          allowPrivilegeEscalation: false,
          procMount: Unmasked,
          capabilities: { add: [NET_ADMIN], drop: [ALL] },
          appArmorProfile: { type: Localhost, localhostProfile: web },
        }
---
apiVersion: v1
kind: Pod
metadata: { name: windows }
spec:
  os: { name: windows }
  hostNetwork: true
  securityContext: { windowsOptions: { hostProcess: true, runAsUserName: "NT AUTHORITY\\SYSTEM" } }
  containers: [{ name: web, image: "web:1", ports: [{ containerPort: 80 }], securityContext: { runAsNonRoot: true } }]
---
apiVersion: v1
kind: Pod
metadata: { name: volumes }
spec:
  containers: [{ name: web, image: "web:1", volumeMounts: [{ name: a, mountPath: /a }, { name: b, mountPath: /b }] }]
  volumes:
    - { name: a, secret: { secretName: keys, items: [{ key: key, path: key, mode: 256 }] } }
    - { name: b, configMap: { name: settings, items: [{ key: a, path: a }, { key: b, path: b/c }] } }
    - { name: c, hostPath: { path: /var/log, type: Directory } }
    - name: d
      downwardAPI:
        items:
          [
            { path: labels, fieldRef: { fieldPath: metadata.labels } },
            { path: memory, resourceFieldRef: { containerName: web, resource: limits.memory, divisor: 1Mi } },
          ]
    - name: e
      projected:
        sources:
          - { serviceAccountToken: { path: token, expirationSeconds: 600 } }
          - { configMap: { name: settings, items: [{ key: a, path: a }] } }
          - { secret: { name: keys, items: [{ key: key, path: key }] } }
          - { downwardAPI: { items: [{ path: name, fieldRef: { fieldPath: metadata.name } }] } }
    - { name: f, csi: { driver: csi.example.com, nodePublishSecretRef: { name: keys } } }
    - { name: g, nfs: { server: files, path: /export } }
    - name: h
      ephemeral:
        {
          volumeClaimTemplate:
            {
              metadata: { labels: { app: web } },
              spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } },
            },
        }
  serviceAccountName: web
---
apiVersion: v1
kind: PodTemplate
metadata: { name: older-volumes }
template:
  spec:
    containers: [{ name: web, image: "web:1" }]
    volumes:
      - { name: a, iscsi: { targetPortal: "disks:3260", iqn: "iqn.2001-04.com.example:disk", lun: 0 } }
      - { name: b, fc: { targetWWNs: [wwn], lun: 1 } }
      - { name: c, flexVolume: { driver: example.com/flex, options: { size: big } } }
      - { name: d, awsElasticBlockStore: { volumeID: vol } }
      - { name: e, gcePersistentDisk: { pdName: disk } }
      - { name: f, azureDisk: { diskName: disk, diskURI: "https://disks.example.com/disk" } }
      - { name: g, azureFile: { secretName: keys, shareName: share } }
      - { name: h, cinder: { volumeID: vol, secretRef: { name: keys } } }
      - { name: i, vsphereVolume: { volumePath: disk } }
      - { name: j, portworxVolume: { volumeID: vol } }
      - { name: k, cephfs: { monitors: [ceph] } }
      - { name: l, rbd: { monitors: [ceph], image: disk } }
      - { name: m, glusterfs: { endpoints: gluster, path: disk } }
      - { name: o, flocker: { datasetName: set } }
      - { name: p, quobyte: { registry: "registry:7861", volume: disk } }
      - { name: q, scaleIO: { gateway: gateway, system: system, volumeName: disk } }
      - { name: r, storageos: { volumeName: disk } }
      - { name: s, photonPersistentDisk: { pdID: disk } }
      - { name: t, gitRepo: { repository: repository, directory: code } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 2
  selector: { matchLabels: { app: web } }
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: web, image: "web:1", ports: [{ containerPort: 80 }] }] }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec:
  selector: { matchExpressions: [{ key: app, operator: In, values: [agent] }] }
  updateStrategy: { rollingUpdate: { maxUnavailable: 10% } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      {
        hostNetwork: true,
        containers: [{ name: agent, image: "agent:1", ports: [{ containerPort: 80, hostPort: 80 }] }],
      }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db }
spec:
  serviceName: db
  selector: { matchLabels: { app: db } }
  updateStrategy: { rollingUpdate: { partition: 1 } }
  template:
    metadata: { labels: { app: db } }
    spec: { containers: [{ name: db, image: "db:1", volumeMounts: [{ name: data, mountPath: /data }] }] }
  volumeClaimTemplates:
    [{ metadata: { name: data }, spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } } }]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template: { metadata: { labels: { app: web } }, spec: { containers: [{ name: web, image: "web:1" }] } }
---
apiVersion: v1
kind: ReplicationController
metadata: { name: web }
spec:
  selector: { app: web }
  template: { metadata: { labels: { app: web } }, spec: { containers: [{ name: web, image: "web:1" }] } }
---
apiVersion: batch/v1
kind: Job
metadata: { name: once }
spec:
  suspend: true
  template: { spec: { restartPolicy: OnFailure, containers: [{ name: job, image: "job:1" }] } }
---
apiVersion: batch/v1
kind: Job
metadata: { name: indexed }
spec:
  completionMode: Indexed
  completions: 5
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  manualSelector: true
  selector: { matchLabels: { app: job } }
  successPolicy: { rules: [{ succeededIndexes: "0,2-3", succeededCount: 2 }] }
  podFailurePolicy:
    rules:
      - { action: FailIndex, onExitCodes: { containerName: job, operator: In, values: [1, 42] } }
      - { action: Ignore, onPodConditions: [{ type: DisruptionTarget }] }
  template:
    { metadata: { labels: { app: job } }, spec: { restartPolicy: Never, containers: [{ name: job, image: "job:1" }] } }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: nightly }
spec:
  schedule: "*/5 1-3 * jan,feb mon"
  timeZone: Europe/Paris
  jobTemplate: { spec: { template: { spec: { restartPolicy: Never, containers: [{ name: job, image: "job:1" }] } } } }
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ name: http, port: 80, targetPort: http, appProtocol: http }, { name: dns, port: 53, protocol: UDP }]
---
apiVersion: v1
kind: Service
metadata: { name: public }
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  loadBalancerClass: example.com/balancer
  loadBalancerSourceRanges: [192.0.2.0/24]
  externalIPs: [192.0.2.1]
  sessionAffinity: ClientIP
  ports: [{ port: 443 }]
---
{ apiVersion: v1, kind: Service, metadata: { name: headless }, spec: { clusterIP: None, selector: { app: db } } }
---
{ apiVersion: v1, kind: Service, metadata: { name: alias }, spec: { type: ExternalName, externalName: db.example.com } }
---
apiVersion: v1
kind: Endpoints
metadata: { name: db }
subsets: [{ addresses: [{ ip: 192.0.2.1, hostname: db }], ports: [{ name: sql, port: 5432 }] }]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: { name: db }
addressType: IPv4
endpoints: [{ addresses: [192.0.2.1], hints: { forZones: [{ name: a }] } }]
ports: [{ name: sql, port: 5432 }]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web }
spec:
  ingressClassName: public
  defaultBackend: { resource: { apiGroup: example.com, kind: Bucket, name: files } }
  tls: [{ hosts: ["*.example.com"], secretName: tls }]
  rules:
    - host: www.example.com
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }
          - { path: /api, pathType: ImplementationSpecific, backend: { service: { name: api, port: { name: http } } } }
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: { name: public }
spec:
  {
    controller: example.com/ingress,
    parameters: { kind: ConfigMap, name: settings, scope: Namespace, namespace: shop },
  }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web }
spec:
  podSelector: { matchLabels: { app: web } }
  policyTypes: [Ingress, Egress]
  ingress:
    [{ from: [{ podSelector: {}, namespaceSelector: { matchLabels: { team: shop } } }], ports: [{ port: http }] }]
  egress:
    [
      {
        to: [{ ipBlock: { cidr: 10.0.0.0/8, except: [10.1.0.0/16] } }],
        ports: [{ protocol: UDP, port: 53, endPort: 54 }],
      },
    ]
---
{ apiVersion: v1, kind: ConfigMap, metadata: { name: settings }, data: { mode: fast }, binaryData: { logo.png: aGk= } }
---
{
  apiVersion: v1,
  kind: Secret,
  metadata: { name: login },
  type: kubernetes.io/basic-auth,
  immutable: true,
  stringData: { username: ada },
}
---
{
  apiVersion: v1,
  kind: Secret,
  metadata: { name: registry },
  type: kubernetes.io/dockerconfigjson,
  data: { .dockerconfigjson: e30= },
}
---
{
  apiVersion: v1,
  kind: Secret,
  metadata: { name: tls },
  type: kubernetes.io/tls,
  data: { tls.crt: aGk=, tls.key: aGk= },
}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data }
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: fast
  resources: { requests: { storage: 1Gi } }
  dataSource: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: local }
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  capacity: { storage: 1Gi }
  local: { path: /mnt/disk }
  nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [{ key: zone, operator: In, values: [a] }] }] } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: csi }
spec:
  accessModes: [ReadWriteOncePod]
  capacity: { storage: 1Gi }
  volumeAttributesClassName: gold
  csi:
    {
      driver: csi.example.com,
      volumeHandle: disk,
      nodeStageSecretRef: { name: keys, namespace: shop },
      nodePublishSecretRef: { name: keys, namespace: shop },
    }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: fast }
provisioner: csi.example.com
parameters: { type: ssd }
allowedTopologies: [{ matchLabelExpressions: [{ key: zone, values: [a, b] }] }]
---
{
  apiVersion: storage.k8s.io/v1,
  kind: VolumeAttributesClass,
  metadata: { name: gold },
  driverName: csi.example.com,
  parameters: { iops: "500" },
}
---
{
  apiVersion: storage.k8s.io/v1,
  kind: CSIDriver,
  metadata: { name: csi.example.com },
  spec: { tokenRequests: [{ audience: vault }] },
}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: "shop:reader" }
rules: [{ apiGroups: [""], resources: [pods], resourceNames: [web], verbs: [get] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: prober }
aggregationRule: { clusterRoleSelectors: [{ matchLabels: { probe: "true" } }] }
rules: [{ nonResourceURLs: [/healthz], verbs: [get] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: readers }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader }
subjects: [{ kind: ServiceAccount, name: web }, { kind: User, name: ada }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: probers }
roleRef: { kind: ClusterRole, name: prober }
subjects: [{ kind: ServiceAccount, name: web, namespace: shop }, { kind: Group, name: probers }]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  minReplicas: 2
  maxReplicas: 5
  behavior: { scaleDown: { stabilizationWindowSeconds: 60, policies: [{ type: Pods, value: 1, periodSeconds: 60 }] } }
  metrics:
    - { type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 80 } } }
    - {
        type: ContainerResource,
        containerResource: { name: memory, container: web, target: { type: AverageValue, averageValue: 1Gi } },
      }
    - { type: Pods, pods: { metric: { name: requests }, target: { type: AverageValue, averageValue: 5 } } }
    - { type: External, external: { metric: { name: queue }, target: { type: Value, value: 5 } } }
    - {
        type: Object,
        object:
          { describedObject: { kind: Service, name: web }, metric: { name: hits }, target: { type: Value, value: 5 } },
      }
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: { name: db }
spec:
  {
    scaleTargetRef: { apiVersion: apps/v1, kind: StatefulSet, name: db },
    maxReplicas: 3,
    targetCPUUtilizationPercentage: 50,
  }
---
{
  apiVersion: policy/v1,
  kind: PodDisruptionBudget,
  metadata: { name: web },
  spec: { minAvailable: 50%, selector: { matchLabels: { app: web } } },
}
---
{
  apiVersion: v1,
  kind: ResourceQuota,
  metadata: { name: all },
  spec: { hard: { requests.cpu: 2, limits.cpu: 4, services: 5, count/jobs.batch: 3 } },
}
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: scoped }
spec:
  {
    hard: { pods: 5 },
    scopes: [NotTerminating],
    scopeSelector: { matchExpressions: [{ scopeName: PriorityClass, operator: In, values: [high] }] },
  }
---
apiVersion: v1
kind: LimitRange
metadata: { name: limits }
spec:
  limits:
    - {
        type: Container,
        min: { cpu: 100m },
        defaultRequest: { cpu: 200m },
        default: { cpu: 1 },
        max: { cpu: 2 },
        maxLimitRequestRatio: { cpu: 10 },
      }
    - { type: Pod, max: { memory: 1Gi } }
    - { type: PersistentVolumeClaim, min: { storage: 1Gi } }
---
{ apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: { name: urgent }, value: 1000 }
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: { name: sandbox }
handler: runsc
overhead: { podFixed: { cpu: 100m } }
scheduling: { nodeSelector: { pool: sandbox }, tolerations: [{ key: pool, operator: Exists }] }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: doors }
webhooks:
  - name: doors.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: { service: { name: doors, namespace: shop, path: /validate } }
    matchConditions: [{ name: named, expression: "object.metadata.name != ''" }]
    rules:
      [{ operations: [CREATE, UPDATE], apiGroups: [example.com], apiVersions: [v1], resources: [doors, doors/status] }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: { name: doors }
webhooks:
  - name: doors.example.com
    admissionReviewVersions: [v1, v1beta1]
    sideEffects: NoneOnDryRun
    clientConfig: { url: "https://127.0.0.1:1/mutate" }
    objectSelector: { matchLabels: { app: door } }
    rules: [{ operations: ["*"], apiGroups: [example.com], apiVersions: ["*"], resources: ["*"], scope: Namespaced }]
---
{
  apiVersion: v1,
  kind: Namespace,
  metadata: { name: shop, labels: { team: shop } },
  spec: { finalizers: [kubernetes] },
}
---
{ apiVersion: v1, kind: ServiceAccount, metadata: { name: web }, imagePullSecrets: [{ name: registry }] }
---
{ apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: { name: leader }, spec: { leaseDurationSeconds: 15 } }
