// A module with everything that a migration moves. Pepr runs this file too.
import { a, Capability, K8s } from "pepr";

export const orders = new Capability({ name: "orders", description: "" });
export const stock = new Capability({ name: "orders-stock", description: "" });
const inShop = (name) => ({ metadata: { name, namespace: "shop" } });

orders
  .When(a.ConfigMap)
  .IsCreated()
  .InNamespace("shop")
  .WithName("forbidden")
  .Validate((request) => request.Deny("not this one"));

orders
  .When(a.ConfigMap)
  .IsCreatedOrUpdated()
  .InNamespace("shop")
  .WithLabel("order")
  .Reconcile(async ({ metadata, data }) => {
    if (!data?.clients) return;
    await orders.Store.setItemAndWait(`https://shop/${metadata.name}`, data.clients);
    const clients = Object.fromEntries(data.clients.split(",").map((name) => [name, btoa(name)]));
    await K8s(a.Secret).Apply({ ...inShop(metadata.name), data: clients }, { force: true });
  })
  .Finalize(async ({ metadata }) => {
    const clients = String(orders.Store.getItem(`https://shop/${metadata.name}`));
    await K8s(a.ConfigMap).Apply({ ...inShop(`${metadata.name}-receipt`), data: { clients } }, { force: true });
  });

stock.OnSchedule({
  name: "count",
  every: 10,
  unit: "seconds",
  completions: 3,
  run: () => stock.Store.setItem("counted", String(Number(stock.Store.getItem("counted")) + 1)),
});
