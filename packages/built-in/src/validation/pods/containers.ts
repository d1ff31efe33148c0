import type { k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import type { FieldPath } from "../field-path.js";
import { dnsLabel, noBacksteps, portName, portNumber, protocol, relativePath } from "../formats.js";
import {
  all,
  each,
  eachUnindexed,
  fields,
  must,
  oneOf,
  quote,
  reportedAt,
  required,
  type Rule,
  uniqueBy,
  uniqueNames,
  when,
  without,
} from "../rules.js";
import { env, envFrom } from "./environment.js";
import { lifecycle, readinessProbe, restartingProbe } from "./probes.js";
import { containerResources } from "./resources.js";
import { containerSecurityContext } from "./security-context.js";

export type Container = Sparse<k8s.Container>;
export type PodSpec = Sparse<k8s.PodSpec>;

/** A rule for a container that needs the rest of the Pod. */
export type ContainerRule = (container: Container, at: FieldPath, spec: PodSpec) => void;

export function eachContainer(...rules: ContainerRule[]): Rule<PodSpec> {
  const visit = (containers: Container[], at: FieldPath, spec: PodSpec): void =>
    containers.forEach((container, i) => {
      const place = at.item(i);
      for (const rule of rules) rule(container, place, spec);
    });
  return (spec, at) => {
    if (spec.containers) visit(spec.containers, at.child("containers"), spec);
    if (spec.initContainers) visit(spec.initContainers, at.child("initContainers"), spec);
  };
}

/** The API server leaves the mount's index out of these paths. */
const unindexed = <T>(field: string, rule: Rule<T>): Rule<T> => reportedAt((at) => at.parent.parent.child(field), rule);

const volumeMount = fields<k8s.VolumeMount>(
  {
    name: required(),
    mountPath: required(),
    subPath: unindexed("subPath", relativePath),
    subPathExpr: unindexed("subPathExpr", relativePath),
    mountPropagation: unindexed("mountPropagation", oneOf("None", "HostToContainer", "Bidirectional")),
    recursiveReadOnly: unindexed("recursiveReadOnly", oneOf("Disabled", "IfPossible", "Enabled")),
  },
  must(({ subPath, subPathExpr }) => !subPath || !subPathExpr, "cannot be set beside subPath", "subPathExpr"),
  ({ recursiveReadOnly = "Disabled", readOnly, mountPropagation = "None" }, at) => {
    if (recursiveReadOnly !== "Disabled" && (!readOnly || mountPropagation !== "None"))
      at.parent.child("recursiveReadOnly").error("needs readOnly: true, and no mountPropagation");
  },
);

const devicesApartFromMounts: Rule<Container> = ({ volumeDevices, volumeMounts }, at) => {
  if (!volumeDevices) return;
  const names = new Set(volumeMounts?.map(({ name }) => name));
  const paths = new Set(volumeMounts?.map(({ mountPath }) => mountPath));
  volumeDevices.forEach(({ name, devicePath }, i) => {
    const place = at.child("volumeDevices").item(i);
    if (names.has(name)) place.child("name").error("is in volumeMounts too: remove one");
    if (paths.has(devicePath)) place.child("devicePath").error("is a mountPath too: change one");
  });
};

/** Without the feature gate ContainerRestartRules, the API server drops any restartPolicy but a sidecar's. */
export const container = fields<k8s.Container>(
  {
    name: required(dnsLabel),
    image: required(),
    imagePullPolicy: oneOf("Always", "IfNotPresent", "Never"),
    terminationMessagePolicy: oneOf("File", "FallbackToLogsOnError"),
    ports: all(
      each(fields<k8s.ContainerPort>({ name: portName, containerPort: portNumber, hostPort: portNumber, protocol })),
      uniqueNames,
    ),
    env,
    envFrom,
    resources: containerResources,
    resizePolicy: all(
      eachUnindexed(({ resourceName = "", restartPolicy = "" }: Sparse<k8s.ContainerResizePolicy>, at) => {
        oneOf("cpu", "memory")(resourceName, at);
        oneOf("NotRequired", "RestartContainer")(restartPolicy, at);
      }),
      uniqueBy(({ resourceName }) => resourceName),
    ),
    volumeMounts: all(
      each(volumeMount),
      uniqueBy(({ mountPath }) => mountPath, "mountPath"),
    ),
    volumeDevices: all(
      each(fields<k8s.VolumeDevice>({ name: required(), devicePath: required(noBacksteps) })),
      uniqueNames,
      uniqueBy(({ devicePath }) => devicePath, "devicePath"),
    ),
    securityContext: containerSecurityContext,
    lifecycle,
    livenessProbe: restartingProbe,
    startupProbe: restartingProbe,
    readinessProbe,
  },
  devicesApartFromMounts,
  ({ volumeMounts, securityContext }, at) => {
    if (
      !securityContext?.privileged &&
      volumeMounts?.some(({ mountPropagation }) => mountPropagation === "Bidirectional")
    )
      at.child("volumeMounts.mountPropagation").error("can be Bidirectional only in a privileged container");
  },
);

export const initContainer = all(
  container,
  when<Container>(
    ({ restartPolicy }) => restartPolicy !== "Always",
    without<k8s.Container>(
      ["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"],
      "can be set on an init container only if it is a sidecar, with restartPolicy: Always",
    ),
  ),
);

export const uniqueContainerNames: Rule<PodSpec> = (spec, at) => {
  if (spec.containers?.length === 1 && !spec.initContainers) return;
  const seen = new Set<string>();
  eachContainer(({ name }, place) => {
    if (name && seen.has(name)) place.child("name").error(`${quote(name)} is the name of another container too`);
    seen.add(name ?? "");
  })(spec, at);
};
