import {
  a,
  Capability,
  K8s,
  kind,
  Log,
  metricsCollector,
  PeprMutateRequest,
  PeprUtils,
  PeprValidateRequest,
  R,
  RegisterKind,
  sdk,
} from "pepr";

class Cake extends a.GenericKind {
  spec?: { layers: number };
}
RegisterKind(Cake, { group: "example.com", version: "v1", kind: "Cake" });

export const Bakery = new Capability({ name: "bakery", description: "Bakes cakes", namespaces: ["bakery", "closed"] });
const { When, Store, OnSchedule } = Bakery;

metricsCollector.addCounter("cakes_baked", "Cakes that were baked");
metricsCollector.addGauge("layers", "Layers by cake", ["cake"]);
metricsCollector.addSummary("oven_seconds", "Time in the oven");

const versions = [
  {
    name: "v1",
    served: true,
    storage: true,
    subresources: { status: {} },
    schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
  },
];
await K8s(kind.CustomResourceDefinition).Apply(
  {
    metadata: { name: "cakes.example.com" },
    spec: { group: "example.com", scope: "Namespaced", names: { kind: "Cake", plural: "cakes" }, versions },
  },
  { force: true },
);

When(Cake)
  .IsCreatedOrUpdated()
  .InNamespaceRegex(/^BAKERY$|^closed$/i)
  .WithNameRegex(/-cake$/)
  .WithLabel("order")
  .Alias("oven")
  .Mutate(async (request: PeprMutateRequest<Cake>) => {
    request
      .SetLabel("size", request.Raw.spec.layers > 2 ? "tall" : "flat")
      .SetAnnotation("baker", request.Request.userInfo.username);
    request
      .RemoveLabel("draft")
      .RemoveAnnotation("note")
      .Merge({ spec: { icing: R.toUpper("lemon") } });
    Store.setItem(`ordered ${request.Raw.metadata.name}`, String(request.PermitSideEffects && !request.IsDryRun));
    await K8s(kind.ConfigMap).Apply({ metadata: { name: `ticket-${request.Raw.metadata.name}`, namespace: "bakery" } });
  })
  .Validate((request: PeprValidateRequest<Cake>) => {
    if (request.OldResource && request.Raw.spec.layers < request.OldResource.spec.layers)
      return request.Deny("layers cannot be taken off", 409);
    return request.Approve(request.HasLabel("size") && !request.HasAnnotation("note") ? ["mind the icing"] : []);
  })
  .Reconcile(async (cake, phase, logger) => {
    if (cake.metadata.deletionTimestamp || cake.status?.baked === cake.spec.layers) return;
    const { name, namespace } = cake.metadata;
    const text = sdk.heredoc`
      layers:
        ${cake.spec.layers}
    `;
    const metadata = {
      name: sdk.sanitizeResourceName(`Recipe for ${name}!`),
      namespace,
      ownerReferences: sdk.getOwnerRefFrom(cake, true),
    };
    await K8s(kind.ConfigMap).Apply({ metadata, data: { text } });
    await sdk.writeEvent(
      cake,
      { message: "out of the oven" },
      { eventType: "Normal", eventReason: "Baked", reportingComponent: "bakery", reportingInstance: "one" },
    );
    metricsCollector.incCounter("cakes_baked");
    metricsCollector.incGauge("layers", { cake: name }, cake.spec.layers);
    cake.status = { baked: cake.spec.layers };
    await K8s(Cake).PatchStatus(cake);
    logger.info(`${phase} ${name}`);
  })
  .Finalize(async (cake, logger) => {
    if (cake.metadata.annotations.keep) return (logger.info("kept"), false);
    await Store.removeItemAndWait(`ordered ${cake.metadata.name}`);
    await K8s(kind.ConfigMap).InNamespace("bakery").Delete(`recipe-for-${cake.metadata.name}`);
  });

When(Cake)
  .IsUpdated()
  .WithDeletionTimestamp()
  .Watch(({ metadata }) => Log.info(`going ${metadata.name}`));

When(a.GenericKind, { group: "example.com", version: "v1", kind: "Cake" })
  .IsDeleted()
  .WithLabel("order")
  .Watch(({ metadata }, phase) => Log.info(`${phase} ${metadata.name}`));

When(a.Secret)
  .IsCreated()
  .InNamespace("bakery")
  .WithName("recipe")
  .WithAnnotation("secret", "yes")
  .Mutate(({ Raw }) => {
    Raw.data.shouted = Raw.data.word.toUpperCase();
    Raw.data.twice = PeprUtils.base64Encode(Raw.data.word);
  });

When(a.Pod)
  .IsCreated()
  .Mutate((request) => sdk.containers(request).forEach((container) => (container.workingDir = "/kitchen")));
When(a.Pod)
  .IsCreated()
  .Mutate((request) => {
    request.SetLabel("half", "done");
    throw new Error("burnt");
  });

Store.onReady(() => Log.info("the Store is ready"));
Store.subscribe((data) => Log.info(`stored ${Object.keys(data).sort()}`));

OnSchedule({
  name: "sweep",
  every: 10,
  unit: "seconds",
  completions: 1,
  startTime: new Date(0),
  run: async () => Log.info(`swept ${await Store.setItemAndWait("swept", "yes")}`),
});
