import { setImmediate as nextTurn } from "node:timers/promises";
import { createHost, KubeError, onAbort } from "@pratique/core";
import { isTrusted } from "@pratique/tls";
import { onTestFinished, vi } from "vitest";
import { recordingLogger } from "../../core/src/requests.fixture.js";
import { Registration } from "./index.js";

const STEP_MS = 500;
/** How long the API server takes to act on a webhook configuration. */
const LAG_STEPS = 4;

const matches = ({ metadata }, { fieldSelector, labelSelector }) =>
  (!fieldSelector || fieldSelector === `metadata.name=${metadata.name}`) &&
  (!labelSelector || labelSelector.endsWith(`component=${metadata.labels?.["app.kubernetes.io/component"]}`));

/** Replicas on objects in memory and a fake clock, for what takes minutes on a real API server. */
export function memoryFleet() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  const life = new AbortController();
  // A replica that went on with real timers would arm the fake ones of a later file in this process.
  onTestFinished(() => void (life.abort(), vi.useRealTimers()));
  const objects = new Map();
  const watchers = new Set();
  const history = [];
  let version = 0;
  const keyOf = (kind, name) => `${kind}/${name}`;
  const list = (kind, selection = {}) =>
    [...objects.values()].filter((one) => one.kind === kind && matches(one, selection));
  const sync = () => watchers.forEach((watcher) => watcher());

  const fleet = {
    replicas: [],
    /** The API server's own count, or an error to answer `/metrics` with. */
    metrics: 0,
    /** Which API server a request for `/metrics` reaches. Only the first has failed calls. */
    pickServer: () => 1,
    /** Whether writes in the namespace are refused. */
    isTerminating: false,
    /** Why each call failed. */
    failures: [],
    /** Each state of the webhooks that the API server has acted on. */
    seen: [],
    list,
    put(given) {
      const key = keyOf(given.kind, given.metadata.name);
      const { creationTimestamp = new Date().toISOString() } = objects.get(key)?.metadata ?? {};
      objects.set(key, {
        ...given,
        metadata: { ...given.metadata, creationTimestamp, resourceVersion: `${++version}` },
      });
      const stored = objects.get(key);
      sync();
      return stored;
    },
    remove({ kind, metadata }) {
      const existed = objects.delete(keyOf(kind, metadata.name));
      sync();
      return existed;
    },
    get webhooks() {
      return list("ValidatingWebhookConfiguration")[0]?.webhooks;
    },
    get webhook() {
      return fleet.webhooks[0];
    },
    get token() {
      return tokenOf(fleet.webhook);
    },
    get leader() {
      const [{ spec }] = list("Lease", { fieldSelector: "metadata.name=pratique-registrar" });
      return fleet.replicas.find((replica) => spec.holderIdentity.endsWith(replica.leaseName));
    },
    accepts: (token) => fleet.replicas.some(({ registration }) => registration.tokens.includes(token)),

    /** Meanwhile the API server calls each ready replica twice a second. */
    async pass(ms) {
      for (let passed = 0; passed < ms; passed += STEP_MS) {
        // A queue takes a turn of the event loop to start its work.
        for (let ticks = 0; ticks < 4; ticks++) await nextTurn(vi.advanceTimersByTime(STEP_MS / 4));
        history.push(fleet.webhooks);
        const webhooks = history.at(-LAG_STEPS);
        if (!webhooks) continue;
        if (webhooks !== fleet.seen.at(-1)) fleet.seen.push(webhooks);
        for (const replica of fleet.replicas.filter(({ isReady }) => isReady())) call(replica, webhooks[0]);
      }
    },

    /** A replica whose one policy is on the given resource. */
    async add(resource = "pods", { keyPair, ...options } = {}) {
      const replica = { isCutOff: false, log: recordingLogger() };
      const host = createHost({ log: replica.log, connection: connectionOf(replica), signal: life.signal });
      replica.isReady = () => !replica.isCutOff && replica.registration.isReady;
      replica.registration = new Registration(host, {
        target: "hook",
        workloads: "off",
        isReady: replica.isReady,
        onKeyPair: ({ cert }) => (replica.cert = cert),
        ...options,
      });
      if (keyPair) replica.registration.offer(keyPair);
      const rule = { apiGroups: [""], apiVersions: ["v1"], resources: [resource], operations: ["CREATE"] };
      const policies = [{ match: { resourceRules: [rule] } }];
      await replica.registration.follow([{ mutators: policies, validators: policies }], async () => undefined);
      fleet.replicas.push(replica);
      // Issuing a certificate takes real time.
      while (!replica.registration.isReady || !replica.leaseName) await fleet.pass(STEP_MS);
      return replica;
    },
    async stop(replica) {
      fleet.replicas = fleet.replicas.filter((other) => other !== replica);
      await Promise.all([replica.registration.stop(), fleet.pass(1000)]);
    },
    /** It still runs, and can be reached by its address. */
    cutOff(replica, isCutOff = true) {
      replica.isCutOff = isCutOff;
      sync();
    },
    leaseOf: (replica) => objects.get(keyOf("Lease", replica.leaseName)),
  };

  function call({ registration, cert }, webhook) {
    const pair = cert + webhook.clientConfig.caBundle;
    if (!trust.has(pair)) trust.set(pair, isTrusted(cert, atob(webhook.clientConfig.caBundle)));
    if (!trust.get(pair)) fleet.failures.push("certificate");
    else if (!registration.tokens.includes(tokenOf(webhook)) && !registration.mayLackTokens())
      fleet.failures.push("token");
  }
  const trust = new Map();

  function connectionOf(replica) {
    const refuse = (code, reason) => {
      throw new KubeError(reason, { code, reason });
    };
    const write = (object, { dryRun } = {}) => {
      if (fleet.isTerminating && object.metadata.namespace) refuse(403, "Forbidden");
      if (JSON.stringify(object.webhooks ?? []).includes("no such")) refuse(422, "Invalid");
      if (object.metadata.name.includes("-replica-")) replica.leaseName = object.metadata.name;
      return dryRun ? object : fleet.put(object);
    };
    const swap = (object, options) => {
      const stored = objects.get(keyOf(object.kind, object.metadata.name));
      if (!stored && object.metadata.resourceVersion) refuse(404, "NotFound");
      if (stored?.metadata.resourceVersion !== object.metadata.resourceVersion) refuse(409, "Conflict");
      return write(object, options);
    };
    const get = ({ kind, name }) => (kind.kind === "Namespace" ? {} : objects.get(keyOf(kind.kind, name)));
    const verbs = {
      ...{ get, create: swap, update: swap, apply: write },
      list: ({ kind }, selection) => ({ items: list(kind, selection) }),
      patch(address, { body }) {
        const stored = get(address) ?? refuse(404, "NotFound");
        return write({ ...stored, spec: { ...stored.spec, ...body.spec } });
      },
      delete: ({ kind, name }) => fleet.remove({ kind: kind.kind, metadata: { name } }),
      request() {
        if (fleet.metrics instanceof Error) throw fleet.metrics;
        const server = fleet.pickServer();
        if (server !== 1) return `process_start_time_seconds ${server}\n`;
        const labels = 'error_type="calling_webhook_error",name="validate.pratique.dev"';
        return `apiserver_admission_webhook_rejection_count{${labels}} ${fleet.metrics}\nprocess_start_time_seconds 1\n`;
      },
    };
    const client = Object.fromEntries(
      Object.entries(verbs).map(([name, verb]) => [
        name,
        async (...args) => (replica.isCutOff ? refuse(0, "Unreachable") : verb(...args)),
      ]),
    );

    function hold({ kind }, signal, selection) {
      let cache = new Map();
      const listeners = [];
      const watcher = () => {
        if (replica.isCutOff) return;
        const before = cache;
        cache = new Map(list(kind, selection).map((object) => [object.metadata.name, object]));
        for (const name of new Set([...before.keys(), ...cache.keys()])) {
          const [previous, object] = [before.get(name), cache.get(name)];
          const change = object
            ? { type: previous ? "MODIFIED" : "ADDED", object }
            : { type: "DELETED", object: previous };
          if (object !== previous) for (const listener of listeners) listener(change);
        }
      };
      watcher();
      watchers.add(watcher);
      onAbort(signal, () => watchers.delete(watcher));
      return {
        isFilled: true,
        isFresh: true,
        settled: async () => undefined,
        get: (name) => cache.get(name),
        list: () => [...cache.values()],
        subscribe(listener) {
          listeners.push(listener);
          for (const object of cache.values()) listener({ type: "ADDED", object });
        },
      };
    }
    return { client, informers: { hold } };
  }
  return fleet;
}

const tokenOf = (webhook) => webhook.clientConfig.service.path.split("/")[2];
export const resourcesOf = (webhooks) =>
  webhooks.flatMap(({ rules }) => rules.flatMap(({ resources }) => resources)).sort();
