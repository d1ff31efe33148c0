import { a, Capability, sdk } from "pratique";

export const podRules = new Capability({ name: "pod-rules" });
const { When } = podRules;

When(a.Pod)
  .IsCreated()
  .Alias("run-as-non-root")
  .Mutate((request) => {
    for (const container of sdk.containers(request)) {
      container.securityContext = { runAsNonRoot: true, ...container.securityContext };
    }
  });

When(a.Pod)
  .IsCreatedOrUpdated()
  .Alias("no-privileged")
  .Validate((request) => {
    const privileged = sdk.containers(request).find((container) => container.securityContext?.privileged);
    return privileged ? request.Deny(`the container ${privileged.name} may not be privileged`) : request.Approve();
  });
