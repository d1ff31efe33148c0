import { allContainersOf, freezeJson, type k8s } from "@pratique/core";
import type { Deny } from "../findings.js";

export const DEFAULT_ACCOUNT = "default";

const MIRROR = "kubernetes.io/config.mirror";
const ENFORCE_MOUNTABLE = "kubernetes.io/enforce-mountable-secrets";
const TOKEN_PATH = "/var/run/secrets/kubernetes.io/serviceaccount";
const TOKEN_PREFIX = "kube-api-access-";

/** The API server ends the name with five random characters. */
const TOKEN_VOLUME: k8s.Volume = {
  name: `${TOKEN_PREFIX}xxxxx`,
  projected: {
    sources: [
      { serviceAccountToken: { expirationSeconds: 3607, path: "token" } },
      { configMap: { name: "kube-root-ca.crt", items: [{ key: "ca.crt", path: "ca.crt" }] } },
      {
        downwardAPI: {
          items: [{ path: "namespace", fieldRef: { apiVersion: "v1", fieldPath: "metadata.namespace" } }],
        },
      },
    ],
    defaultMode: 0o644,
  },
};

/** A kubelet's record of a static Pod, which must stay as the kubelet wrote it. */
const isMirror = ({ metadata }: k8s.Pod): boolean => metadata?.annotations?.[MIRROR] !== undefined;

/** Names the Pod's account, and gives it that account's token and pull secrets. `account` is undefined if it is known to be missing. */
export function withServiceAccount(pod: k8s.Pod, account: k8s.ServiceAccount | undefined, deny: Deny): k8s.Pod {
  if (!pod.spec || isMirror(pod)) return pod;
  const name = pod.spec.serviceAccountName ?? DEFAULT_ACCOUNT;
  if (!account) {
    deny(`serviceaccount "${name}" not found in ${pod.metadata?.namespace ?? ""}`, "spec.serviceAccountName");
    return pod;
  }
  const spec = { ...pod.spec, serviceAccountName: name, serviceAccount: name };
  if (account.imagePullSecrets) spec.imagePullSecrets ??= account.imagePullSecrets;
  if (spec.automountServiceAccountToken ?? account.automountServiceAccountToken ?? true) mountToken(spec);
  return { ...pod, spec };
}

/** Replaces the lists of `spec`, and leaves their items as they are. */
function mountToken(spec: k8s.PodSpec): void {
  const existing = spec.volumes?.find(({ name }) => name.startsWith(TOKEN_PREFIX));
  const mount = { name: (existing ?? TOKEN_VOLUME).name, readOnly: true, mountPath: TOKEN_PATH };
  const lacksToken = ({ volumeMounts }: k8s.Container): boolean =>
    !volumeMounts?.some(({ mountPath }) => mountPath === TOKEN_PATH);
  let isNeeded = false;
  for (const list of ["containers", "initContainers"] as const) {
    const containers = spec[list];
    if (!containers?.some(lacksToken)) continue;
    isNeeded = true;
    spec[list] = containers.map((one) =>
      lacksToken(one) ? { ...one, volumeMounts: [...(one.volumeMounts ?? []), mount] } : one,
    );
  }
  if (isNeeded && !existing) spec.volumes = [...(spec.volumes ?? []), freezeJson(TOKEN_VOLUME)];
}

export function restrictsSecrets(account: k8s.ServiceAccount | undefined): boolean {
  return /^(1|t|T|true|TRUE|True)$/.test(account?.metadata?.annotations?.[ENFORCE_MOUNTABLE] ?? "");
}

/** A mirror Pod may use no account and no Secret. An account can ask that its Pods use only the Secrets that it lists. */
export function checkSecretUse(pod: k8s.Pod, account: k8s.ServiceAccount | undefined, deny: Deny): void {
  const { spec } = pod;
  if (!spec) return;
  if (!restrictsSecrets(account) && !isMirror(pod)) return;
  const mounted = [
    ...(spec.volumes ?? []).map(({ secret }) => secret?.secretName),
    ...allContainersOf(spec).flatMap(({ env = [], envFrom = [] }) => [
      ...env.map(({ valueFrom }) => valueFrom?.secretKeyRef?.name),
      ...envFrom.map(({ secretRef }) => secretRef?.name),
    ]),
  ];
  const pulled = (spec.imagePullSecrets ?? []).map(({ name }) => name);

  if (isMirror(pod)) {
    if (spec.serviceAccountName) deny("a mirror pod may not reference service accounts", "spec.serviceAccountName");
    if ([...mounted, ...pulled].some(Boolean)) deny("a mirror pod may not reference secrets");
    return;
  }
  const uses = [
    { used: mounted, list: "secrets" },
    { used: pulled, list: "imagePullSecrets" },
  ] as const;
  for (const { used, list } of uses) {
    const listed = new Set(account?.[list]?.map(({ name }) => name));
    for (const name of new Set(used)) {
      if (name === undefined || listed.has(name)) continue;
      deny(`the Secret ${name} is not among the ${list} of the service account ${spec.serviceAccountName ?? ""}`);
    }
  }
}
