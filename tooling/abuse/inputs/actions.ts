import { setTimeout as sleep } from "node:timers/promises";
import { a, Capability } from "pratique";

export const actions = new Capability({ name: "actions" });

for (const kind of [
  { group: "", version: "v1", kind: "Pod" },
  { group: "example.com", version: "v1", kind: "Widget" },
]) {
  const written = actions.When(a.GenericKind, kind).IsCreatedOrUpdated();
  written.Mutate((request) => request.SetLabel("mutated", "yes"));
  written.Validate((request) => (request.HasLabel("forbidden") ? request.Deny("is forbidden") : request.Approve()));

  // Actions that wait keep their objects alive side by side.
  const abusive = actions.When(a.GenericKind, kind).IsCreatedOrUpdated().WithLabel("app", "abuse");
  abusive.Mutate(async (request) => {
    await sleep(100);
    request.SetLabel("was", request.OldResource?.metadata?.name ?? "new");
  });
  abusive.Validate(async (request) => sleep(100, request.Approve()));
}
