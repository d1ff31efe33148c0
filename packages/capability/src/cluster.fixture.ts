import { KubeError, kindOf, ObjectStore, onAbort, setOwn } from "@pratique/core";
import { Engine } from "@pratique/engine";
import { onTestFinished } from "vitest";
import { recordingLogger } from "../../core/src/requests.fixture.js";

/**
 * A connection to objects in memory, for the orders of events that a real API server cannot be made to show.
 * `afterWrite` can delay or lose the reply to a write that has happened.
 */
export function memoryConnection() {
  const stores = new Map();
  const listeners = new Set();
  const storeOf = ({ kind }) => stores.get(kind) ?? stores.set(kind, new ObjectStore()).get(kind);
  const announce = (change) => listeners.forEach((listener) => listener(change));
  let version = 0;
  const cluster = {
    afterWrite: () => undefined,
    list: (kind) => storeOf({ kind }).list(),
    put(given) {
      const previous = storeOf(given).get(given.metadata.name, given.metadata.namespace);
      const { uid = `uid-${version}`, generation = 0 } = previous?.metadata ?? {};
      const object = {
        ...given,
        metadata: { ...given.metadata, uid, generation: generation + 1, resourceVersion: String(++version) },
      };
      storeOf(object).put(object);
      announce(previous ? { type: "MODIFIED", object, previous } : { type: "ADDED", object });
      return object;
    },
    remove(object) {
      announce({ type: "DELETED", object: storeOf(object).delete(object.metadata.name, object.metadata.namespace) });
    },
  };
  async function write(object) {
    const { name, namespace, resourceVersion } = object.metadata;
    if (storeOf(object).get(name, namespace)?.metadata.resourceVersion !== resourceVersion) {
      throw new KubeError("changed", { code: 409, reason: "Conflict" });
    }
    const stored = cluster.put(object);
    await cluster.afterWrite();
    return stored;
  }
  const client = {
    get: async ({ kind, name, namespace }) => storeOf(kind).get(name, namespace),
    create: write,
    update: write,
    apply: async (object) => cluster.put(object),
    resourceOf: async (kind) => kind,
    async patch({ kind, name, namespace }, { body }) {
      const object = structuredClone(storeOf(kind).get(name, namespace));
      setOwn(
        object.metadata,
        "finalizers",
        object.metadata.finalizers.filter((one) => one !== body[1].value),
      );
      return cluster.put(object);
    },
  };
  const hold = (kind, signal) => ({
    isFilled: true,
    settled: async () => undefined,
    get: (name, namespace) => storeOf(kind).get(name, namespace),
    subscribe(listener) {
      const ofKind = (change) => kindOf(change.object).kind === kind.kind && listener(change);
      for (const object of storeOf(kind).list()) listener({ type: "ADDED", object });
      listeners.add(ofKind);
      onAbort(signal, () => listeners.delete(ofKind));
    },
  });
  return Object.assign(cluster, { connection: { client, informers: { hold } } });
}

/** Runs capabilities as the leader, until the test ends or `stop` is called. */
export async function lead(capabilities, { settings, ...host } = {}) {
  const log = recordingLogger();
  const engine = new Engine({ log, ...host });
  const term = new AbortController();
  await engine.load(capabilities.flatMap((capability) => capability.toPlugins(settings)));
  const led = engine.lead(term.signal);
  onTestFinished(() => term.abort());
  return { engine, log, stop: () => (term.abort(), led.then(() => engine.stop())) };
}
