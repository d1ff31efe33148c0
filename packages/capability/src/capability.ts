import {
  announceCapability,
  type ClusterNeed,
  type Host,
  InputError,
  labelKeyProblem,
  onAbort,
  type Plugin,
  type PluginSettings,
  type PluginSource,
  type Policy,
  withSharedShape,
} from "@pratique/core";
import { finalizerOf } from "@pratique/watch-queue";
import { ignoring, whyNoNamespace } from "./binding.js";
import { EventChain } from "./chain.js";
import { needsReplay } from "./controllers/bindings.js";
import { CHECKPOINTS_NEED } from "./controllers/checkpoints.js";
import { SharedControllers } from "./controllers/shared-controllers.js";
import { Handover } from "./controllers/handover.js";
import { needOf, watchedBy } from "./controllers/needs.js";
import { checkSchedule, type Schedule, scheduleController } from "./controllers/schedules.js";
import { watchControllers } from "./controllers/watching.js";
import { CapabilityIdentities, type CapabilityIdentity, followAsyncActions, runAs } from "./current-capability.js";
import { DeclaredActions } from "./declared-actions.js";
import { noteStarted } from "./default-host.js";
import { definitionOf, type KindClass, type KindDefinition } from "./kinds.js";
import { registerWaitingMetrics } from "./metrics-collector.js";
import { sanitizeResourceName } from "./sdk.js";
import { STORE_NEED } from "./store/resource.js";
import type { Store } from "./store/store.js";
import { CapabilityStore } from "./store/capability-store.js";

export interface CapabilityOptions {
  name: string;
  description?: string;
  /** If not empty, its actions see only these namespaces, and no other cluster-scoped object. */
  namespaces?: string[];
  /** What its `K8s()` calls need. The needs of its watches and its Store are known without this. */
  needs?: readonly ClusterNeed[];
  /** With `false` it has no Store, and asks for no right to one. */
  store?: boolean;
}

export interface CapabilitySettings extends PluginSettings {
  /** Names its status annotation and its stored objects, in place of the host's id. */
  moduleId?: string;
  /** Namespaces to leave alone, besides the host's. */
  ignored?: { admission?: readonly string[]; watch?: readonly string[] };
}

const ADDED_TOO_LATE =
  "this action never runs: it was added after its capability was loaded; await its set-up at the top of the module";

/** A named group of actions. Export it from a policy file, or give its `toPlugins()` to an engine. */
export class Capability implements PluginSource {
  readonly name: string;
  readonly description: string;
  readonly namespaces: readonly string[];
  readonly #identities: CapabilityIdentities;
  readonly #needs: readonly ClusterNeed[];
  readonly #actions: DeclaredActions;
  readonly #schedules: Schedule[] = [];
  /** Any function that gets hold of the capability can reach it, so it is opened whether or not it has been asked for. */
  readonly #store: CapabilityStore | undefined;
  readonly #scheduleStore = new CapabilityStore("schedule");

  constructor({ name, description = "", namespaces = [], needs = [], store = true }: CapabilityOptions) {
    if (typeof name !== "string" || name === "") throw new InputError("a Capability needs a name");
    if (!Array.isArray(namespaces)) throw new InputError(`the namespaces of ${name} must be a list`);
    this.name = name;
    this.description = description;
    this.namespaces = [...namespaces];
    this.#needs = [...needs];
    this.#identities = new CapabilityIdentities(name);
    this.#actions = new DeclaredActions(this.#identities, this.namespaces);
    this.#store = store ? new CapabilityStore("store") : undefined;
    announceCapability(this);
  }

  /** Starts a chain: a kind, an event, filters, then actions. `kind` overrides the class's own. */
  readonly When = <T extends object>(Class: KindClass<T>, kind?: KindDefinition): EventChain<T> =>
    new EventChain(this.#actions, definitionOf(Class, kind));

  /** Runs a function at intervals, on the leader. */
  readonly OnSchedule = (schedule: Schedule): void => {
    checkSchedule(schedule, this.#schedules);
    this.#schedules.push({ ...schedule });
    this.#scheduleStore.isTaken = true;
  };

  /** Those that `OnSchedule` has been given. */
  get schedules(): readonly Schedule[] {
    return this.#schedules;
  }

  /** Strings by key, which all replicas share. */
  get Store(): Store {
    if (!this.#store) throw new InputError(`the capability "${this.name}" has no Store; remove its \`store: false\``);
    this.#store.isTaken = true;
    return this.#store.api;
  }

  /** How far each schedule has got. */
  get ScheduleStore(): Store {
    this.#scheduleStore.isTaken = true;
    return this.#scheduleStore.api;
  }

  toPlugins({ onError, reconcileStrategy, moduleId, ignored = {} }: CapabilitySettings = {}): Plugin[] {
    const { name } = this;
    const actions = this.#actions;
    const stores = [this.#store, this.#scheduleStore.isTaken && this.#scheduleStore].flatMap((one) => one || []);

    /** In the engine that started these plugins last. */
    let identity: CapabilityIdentity = { name };
    const attributed =
      <Args extends unknown[], T>(action: (...args: Args) => T) =>
      (...args: Args): T =>
        runAs(identity, () => action(...args));
    const admitting = <P extends Policy>(policy: P): P =>
      withSharedShape({
        ...policy,
        match: ignoring(policy.match, ignored.admission),
        ...(this.description && { description: this.description }),
      });
    const statusAnnotation = statusAnnotationOf(name, moduleId);
    const mutators = actions
      .mutators((cluster) => finalizerOf(this.#identities.in(cluster).host?.id ?? "pratique"), ignored.watch)
      .map((mutator) => admitting({ ...mutator, onError, statusAnnotation }));
    const validators = actions.validators.map(admitting);
    const watches = actions.watches.map((one) => ({ ...ignoring(one, ignored.watch), action: attributed(one.action) }));
    const finalizers = actions.finalizers.map((one) => ({
      ...ignoring(one, ignored.watch),
      action: attributed(one.action),
    }));
    const replayed = watches.filter(needsReplay);
    let handover: Handover | undefined;
    const controllers = watchControllers({
      capability: name,
      watches,
      finalizers,
      strategy: reconcileStrategy,
      handover: () => handover,
    });
    const schedules = this.#schedules.map((one) => ({ ...one, run: attributed(one.run.bind(one)) }));
    if (schedules.length > 0) {
      const controller = scheduleController(name, schedules, this.ScheduleStore);
      controllers.push({ ...controller, run: attributed(controller.run.bind(controller)) });
    }
    const needs: ClusterNeed[] = [
      ...this.#needs,
      ...watches.map((watch) => needOf(watch, ["list", "watch"])),
      ...finalizers.map((one) => ({ ...needOf(one, ["get", "list", "watch", "patch"]), finalized: true })),
      ...(replayed.length > 0 ? [CHECKPOINTS_NEED] : []),
      ...(stores.length > 0 ? [STORE_NEED] : []),
    ];

    const bound = [...[...mutators, ...validators].map(({ name, match }) => ({ name, ...match })), ...watches];
    const dead = bound.flatMap(({ name: policy, filters }) => {
      const reason = whyNoNamespace(filters, this.namespaces);
      return reason ? { policy, reason } : [];
    });
    const unreachable = dead.map(({ policy, reason }) => `the policy ${policy} can never run: ${reason}`);

    let known = actions.names.length;
    const start = (host: Host): void => {
      actions.onAdded = (): void => {
        for (const policy of actions.names.slice(known)) host.log.error({ policy }, ADDED_TOO_LATE);
        known = actions.names.length;
      };
      actions.onAdded();
      const started = (identity = { name, moduleId, host, needs: this.#needs });
      this.#identities.add(started);
      noteStarted(host);
      registerWaitingMetrics(host.metrics);
      for (const store of stores) store.open(started);
      const owner = moduleId ?? host.id;
      const { connection } = host;
      if (connection) {
        onAbort(host.signal, SharedControllers.of(connection).register(started, finalizers));
        if (this.#needs.some(({ verbs = [] }) => verbs.includes("patch") || verbs.includes("*"))) followAsyncActions();
        const scopes = replayed.flatMap((watch) => watchedBy(watch, host.ignoredNamespaces));
        if (scopes.length > 0 && !host.neverLeads)
          handover = Handover.hold({ owner, capability: name }, scopes, host, connection);
      }
      for (const { policy, reason } of dead) host.log.warn({ policy }, `this action never runs: ${reason}`);
    };
    const prepare = (host: Host): Promise<unknown> =>
      Promise.all([...stores.map((store) => store.settled(host)), handover?.settled()]);
    const stopped = async (): Promise<void> => {
      await Promise.all(stores.map((store) => store.closeStopped()));
    };
    const standsBy = replayed.length > 0;
    return [{ name, mutators, validators, controllers, needs, unreachable, standsBy, start, prepare, stopped }];
  }
}

/** A key that the API server refuses would fail every request that the capability matches. */
function statusAnnotationOf(capability: string, moduleId = "status"): string {
  const key = (name: string): string => `${sanitizeResourceName(moduleId) || "status"}.pratique.dev/${name}`;
  return labelKeyProblem(key(capability)) ? key(sanitizeResourceName(capability) || "capability") : key(capability);
}
