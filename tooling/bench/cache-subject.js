// The process that the `caches` suite measures: an informer with an index, and a queue that hears of every change.
import { HttpKubeClient } from "@pratique/kube";
import { queueKey, SharedInformers, WorkQueue } from "@pratique/watch-queue";

const [server, countText] = process.argv.slice(2);
const count = Number(countText);
const client = new HttpKubeClient({ server, credentials: async () => ({}) });
const byApp = { keys: ({ metadata }) => [metadata.labels.app] };
const { signal } = new globalThis.AbortController();

function heapBytes() {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

let handled = 0;
let onHandled = () => undefined;
const queue = new WorkQueue({ name: "bench", signal, key: queueKey, handle: () => onHandled(++handled) });

/** CPU milliseconds from `begin` until the queue has handled `total` items in all. */
async function stage(total, begin) {
  const before = process.cpuUsage();
  await Promise.all([new Promise((resolve) => (onHandled = () => handled === total && resolve())), begin()]);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

const emptyHeap = heapBytes();
const informer = new SharedInformers({ client }).hold({ group: "", version: "v1", kind: "Pod" }, signal);
informer.lookup(byApp, "");
informer.subscribe(({ object }) => queue.add(object));

const fillMs = await stage(count, () => informer.filled());
const heldBytes = heapBytes() - emptyHeap;
const changeMs = await stage(2 * count, () => client.request("POST", "/change-all"));
const relistMs = await stage(2 * count + 1, () => client.request("POST", "/expire"));
const found = { cached: informer.list().length, indexed: informer.lookup(byApp, "app-1").length, waiting: queue.depth };
console.log(JSON.stringify({ fillMs, changeMs, relistMs, heldBytes, finalBytes: heapBytes() - emptyHeap, found }));
process.exit();
