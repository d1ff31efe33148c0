// Each thread of the pool runs this, and so has its own copy of the policies.
import { a, Capability } from "@pratique/capability";
import { runPolicyThread } from "@pratique/worker-pool/thread";

runPolicyThread((_host, { data }) => {
  const pattern = new RegExp(data.pattern);
  const names = new Capability({ name: "names" });
  names
    .When(a.ConfigMap)
    .IsCreated()
    .Validate((request) =>
      pattern.test(request.Raw.metadata.name) ? request.Approve() : request.Deny(`the name must match ${pattern}`),
    );
  return { plugins: names.toPlugins() };
});
