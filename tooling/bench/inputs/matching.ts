import { a, Capability, sdk } from "pratique";

/** Ten Mutate and ten Validate actions of the usual sorts, which all match any Pod that is created. */
export const matching = new Capability({ name: "matching", description: "Defaults and rules for Pods" });
const { When } = matching;

When(a.Pod)
  .IsCreated()
  .Mutate((pod) => pod.SetLabel("example.com/managed", "true"));
When(a.Pod)
  .IsCreated()
  .Mutate((pod) => pod.SetLabel("example.com/cost-center", pod.Raw.metadata?.labels?.team ?? "shared"));
When(a.Pod)
  .IsCreated()
  .Mutate((pod) => pod.SetLabel("example.com/tier", pod.HasLabel("app") ? "service" : "job"));
When(a.Pod)
  .IsCreated()
  .Mutate((pod) => pod.SetAnnotation("example.com/created-by", pod.Request.userInfo.username ?? "unknown"));
When(a.Pod)
  .IsCreated()
  .Mutate((pod) => pod.SetAnnotation("example.com/containers", String(sdk.containers(pod).length)));
When(a.Pod)
  .IsCreated()
  .Mutate((pod) => pod.SetAnnotation("example.com/safe-to-evict", "true"));
When(a.Pod)
  .IsCreated()
  .Mutate((pod) => pod.Merge({ spec: { automountServiceAccountToken: false } }));
When(a.Pod)
  .IsCreated()
  .Mutate(({ Raw: { spec } }) => {
    if (spec) spec.securityContext = { ...spec.securityContext, runAsNonRoot: true };
  });
When(a.Pod)
  .IsCreated()
  .Mutate((pod) => {
    for (const container of sdk.containers(pod)) container.imagePullPolicy = "Always";
  });
When(a.Pod)
  .IsCreated()
  .Mutate((pod) => {
    for (const container of sdk.containers(pod)) (container.env ??= []).push({ name: "REGION", value: "north" });
  });

type Spec = NonNullable<a.Pod["spec"]>;
type Container = Spec["containers"][number];

function requireOfPod(rule: string, holds: (pod: a.Pod) => unknown): void {
  When(a.Pod)
    .IsCreatedOrUpdated()
    .Validate((pod) => (holds(pod.Raw) ? pod.Approve() : pod.Deny(`a Pod must ${rule}`)));
}

function requireOfContainers(rule: string, holds: (container: Container) => unknown): void {
  requireOfPod(rule, ({ spec }) => spec?.containers.every(holds));
}

requireOfPod("have a team label", ({ metadata }) => metadata?.labels?.team);
requireOfPod("stay out of the host's namespaces", ({ spec }) => !spec?.hostNetwork && !spec?.hostPID);
requireOfPod("mount no host path", ({ spec }) => !spec?.volumes?.some((volume) => volume.hostPath));
requireOfContainers("use our registry", ({ image }) => image?.startsWith("registry.example.com/"));
requireOfContainers("pin its images' versions", ({ image }) => /:\d+\.\d+\.\d+$/.test(image ?? ""));
requireOfContainers("limit its memory", ({ resources }) => resources?.limits?.memory);
requireOfContainers("request its CPU", ({ resources }) => resources?.requests?.cpu);
requireOfContainers("be unprivileged", ({ securityContext }) => !securityContext?.privileged);
requireOfContainers("take no host port", ({ ports }) => !ports?.some((port) => port.hostPort));
requireOfContainers(
  "keep passwords out of its variables",
  ({ env }) => !env?.some(({ name, value }) => value !== undefined && name.includes("PASSWORD")),
);
