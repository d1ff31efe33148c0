import { a, Capability } from "pratique";

/** Ten Mutate actions that do little themselves, so that what is left is the cost of running them. */
export const labels = new Capability({ name: "labels" });

for (let i = 0; i < 10; i++) {
  labels
    .When(a.Pod)
    .IsCreated()
    .Mutate((pod) => pod.SetLabel(`example.com/label-${i}`, "set"));
}
