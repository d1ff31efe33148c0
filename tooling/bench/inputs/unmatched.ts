import { a, Capability } from "pratique";

/** 490 Mutate and 490 Validate actions for other kinds, namespaces and label values. Any that ran would show. */
export const unmatched = new Capability({ name: "unmatched", description: "Rules for other objects" });
const { When } = unmatched;

const OTHER_KINDS = [a.Deployment, a.Service, a.ConfigMap, a.Secret, a.Job];

for (let i = 0; i < 490; i++) {
  const binding = (): ReturnType<ReturnType<typeof When>["IsCreated"]> => {
    if (i % 3 === 0) return When(OTHER_KINDS[i % OTHER_KINDS.length] ?? a.Job).IsCreated();
    const pods = When(a.Pod).IsCreated();
    return i % 3 === 1 ? pods.InNamespace(`namespace-${i}`) : pods.WithLabel("team", `team-${i}`);
  };
  binding().Mutate((request) => request.SetLabel("unmatched", String(i)));
  binding().Validate((request) => request.Deny(`unmatched ${i}`));
}
