import { a, Capability, fetch, fetchStatus, K8s, kind, Log } from "pepr";

export const Errands = new Capability({ name: "errands", description: "Makes every other call" });

const namespace = "errands";
const failure = (call) =>
  call.then(
    () => "no failure",
    (e) => [e.status, e.data.message],
  );

async function runErrands({ port }) {
  const labels = { app: "van" };
  const spec = { containers: [{ name: "van", image: "van:1" }] };
  const pods = () => K8s(kind.Pod).InNamespace(namespace);
  const heard = [];
  const watcher = pods()
    .WithLabel("app", "van")
    .Watch((pod, phase) => heard.push(`${phase} ${pod.metadata.name}`), { resyncFailureMax: 5 });
  const aborted = new Promise((resolve) => watcher.events.on("abort", () => resolve(true)));
  await watcher.start();

  for (const name of ["one", "two", "three"])
    await K8s(kind.Pod).Create({ metadata: { name, namespace, labels }, spec });
  await K8s(kind.Deployment).Apply({
    metadata: { name: "fleet", namespace },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  });
  await K8s(kind.Deployment).InNamespace(namespace).Scale(3, "fleet");
  await K8s(kind.Pod, { name: "one", namespace }).Patch([{ op: "add", path: "/metadata/labels/lead", value: "" }]);
  await pods().Finalize("add", "example.com/hold", "one");
  const { finalizers } = (await pods().Get("one")).metadata;
  await pods().Finalize("remove", "example.com/hold", "one");
  await K8s(kind.Service).Create({ metadata: { name: "depot", namespace }, spec: { ports: [{ port: 80 }] } });

  const names = async (calls) => (await calls.Get()).items.map((pod) => `${pod.kind} ${pod.metadata.name}`);
  const results = {
    finalizers,
    byLabel: await names(pods().WithLabel("lead")),
    byField: await names(pods().WithField("metadata.name", "two")),
    replicas: (
      await K8s(a.GenericKind, { namespace, kindOverride: { group: "apps", version: "v1", kind: "Deployment" } }).Get(
        "fleet",
      )
    ).spec.replicas,
    logs: await K8s(kind.Deployment).InNamespace(namespace).Logs("fleet"),
    proxy: await failure(K8s(kind.Service).InNamespace(namespace).Proxy("depot", "80")),
    raw: (await K8s(kind.Namespace).Raw("/version")).major,
    missing: await failure(pods().Get("none")),
    typo: (await failure(K8s(kind.ConfigMap).Apply({ metadata: { name: "typo", namespace }, dta: {} })))[1],
    fetched: await fetch(`http://127.0.0.1:${port}/`).then(({ data, status }) => [data, status === fetchStatus.OK]),
  };
  await pods().Evict("one");
  await pods().Evict("none");
  await K8s(kind.Pod).Delete(await pods().Get("two"));
  await pods().Delete("none");
  await pods().WithLabel("app").Delete();
  while (!heard.includes("DELETED three")) await new Promise((resolve) => setTimeout(resolve, 20));
  watcher.close();
  return { ...results, aborted: await aborted, heard: heard.filter((line) => !line.startsWith("MODIFIED")) };
}

Errands.When(a.Namespace)
  .IsCreated()
  .WithName(namespace)
  .Watch(async ({ metadata }) =>
    Log.info({ results: await runErrands(metadata.labels).catch(String) }, "ran the errands"),
  );
