import { KubeError, MemoryCluster, onAbort } from "@pratique/core";
import { Engine } from "@pratique/engine";
import { onTestFinished, vi } from "vitest";
import { recordingLogger } from "../../core/src/requests.fixture.js";
import { policyReports } from "./index.js";

const served = (group, kind) => ({
  ...{ group, version: "v1", kind, resource: `${kind.toLowerCase()}s` },
  ...{ namespaced: true, subresources: [], verbs: ["create", "list"] },
});

/** Objects by name behind the few calls that reports make, for faults and times that a real API server cannot show. */
export function fakeCluster() {
  const objects = new Map();
  const listeners = [];
  const ofKind = (wanted) => [...objects.values()].filter(({ kind }) => kind === wanted);
  const cluster = {
    view: new MemoryCluster(),
    resources: [served("", "ConfigMap"), served("", "Secret"), served("", "Pod"), served("apps", "Deployment")],
    serve: (group, kind) => cluster.resources.push(served(group, kind)),
    /** May throw, to fail a call. */
    before: () => undefined,
    writes: [],
    lists: [],
    /** What the informers' subscribers hear. */
    announce: (change) => listeners.forEach((listener) => listener(change)),
    /** Fails the open watches of a kind. */
    breakWatch: new Map(),
    put(kind, name, fields = {}) {
      const metadata = { name, namespace: "shop", uid: `uid-${name}`, ...fields.metadata };
      const object = { apiVersion: kind === "Deployment" ? "apps/v1" : "v1", kind, ...fields, metadata };
      objects.set(name, object);
      cluster.view.put(object);
    },
    remove: (name) => objects.delete(name),
    reportOn: (name) => objects.get(`pratique-uid-${name}`),
  };
  async function write(object) {
    const { name, resourceVersion } = object.metadata;
    if (object.kind === "ClusterRole") return object;
    cluster.before("write", name);
    if (objects.has(name) && !resourceVersion) throw refusal(409, "AlreadyExists");
    cluster.writes.push(name);
    // Through UTF-8, and with its keys in another order.
    const reversed = (_, value) => {
      if (typeof value === "string") return Buffer.from(value).toString();
      return value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    };
    const stored = { ...object, metadata: { ...object.metadata, resourceVersion: "1" } };
    return objects.set(name, JSON.parse(JSON.stringify(stored, reversed))).get(name);
  }
  const client = {
    groups: async () => [...new Set(cluster.resources.map(({ group }) => group))],
    resourcesIn: async (wanted) => cluster.resources.filter(({ group }) => group === wanted),
    async *pages({ kind }, { labelSelector }) {
      cluster.before("list", kind);
      cluster.lists.push(kind);
      const isSelected = ({ metadata }) => !labelSelector || metadata.labels?.["app.kubernetes.io/name"];
      yield { items: ofKind(kind).filter(isSelected), resourceVersion: "1" };
    },
    watch: ({ kind }, { signal }) =>
      new Promise((_, reject) => {
        cluster.breakWatch.set(kind, reject);
        onAbort(signal, () => reject(signal.reason));
      }),
    get: async ({ name }) => objects.get(name),
    create: write,
    update: write,
    delete: async ({ name }) => (cluster.writes.push(name), objects.delete(name)),
  };
  const informers = { hold: () => ({ subscribe: (listener) => listeners.push(listener) }) };
  return Object.assign(cluster, { connection: { client, informers } });
}

export const refusal = (code, reason) => new KubeError(reason, { code, reason });

/** Fake time, between whose steps the real event loop turns, as the scan lets it after each object. */
export async function pass(ms) {
  for (let step = 0; step < 20; step++) {
    await vi.advanceTimersByTimeAsync(ms / 20);
    await new Promise(setImmediate);
  }
}

/** Leads with these plugins and their reports until the test ends, or `stop` is called. */
export async function lead({ view, connection }, plugins, options = {}) {
  const log = recordingLogger();
  const engine = new Engine({ cluster: view, connection, log, ...options });
  await engine.load([...plugins, policyReports(plugins)]);
  const term = new AbortController();
  const led = engine.lead(term.signal);
  const stop = () => (term.abort(), led);
  onTestFinished(stop);
  await pass(0);
  return { log, stop };
}
