import {
  type AdmissionRequest,
  andThen,
  type Change,
  type ClusterView,
  type ExceptionLookup,
  type ExceptionSource,
  type GroupVersionKind,
  type Host,
  type Informer,
  jsonEqual,
  type KubeObject,
  type LookupContext,
  type MaybePromise,
  onAbort,
  type Problem,
} from "@pratique/core";
import { ExceptionIndex } from "./exception-index.js";
import { trackExpiry } from "./expiry-metric.js";
import type { PolicyName } from "./policy-names.js";
import type { CompiledException } from "./read.js";

/** A kind of object that becomes an exception. */
export interface ExceptionKind {
  kind: GroupVersionKind;
  read(object: KubeObject): { problems: Problem[]; exception?: CompiledException };
  /** The only policies that such an exception can name, so that no other waits for one. By default all. */
  mayName?(policy: PolicyName): boolean;
}

interface Entry {
  object: KubeObject;
  /** Absent if it is faulty. */
  exception?: CompiledException;
  untrack?: () => void;
}

/** The PolicyExceptions in a cluster, as they change. */
export class StoredExceptions implements ExceptionSource {
  readonly #entries = new Map<string, Entry>();
  #index: ExceptionIndex | undefined;
  #host: Host | undefined;
  #informer: Informer | undefined;
  /** Whether the entries come from a direct read, and may have missed what the informer reported meanwhile. */
  #isReadDirectly = false;

  constructor(private readonly source: ExceptionKind) {}

  /** With no connection they are read once, so a manifest that is being checked cannot excuse the next. */
  async follow(host: Host): Promise<void> {
    this.#host = host;
    onAbort(host.signal, () => {
      if (this.#host === host) this.#replace([]);
    });
    this.#informer = host.connection?.informers.hold(this.source.kind, host.signal);
    if (!this.#informer) {
      this.#replace(await host.cluster.list(this.source.kind));
      return;
    }
    const listener = ({ type, object }: Change): void =>
      type === "DELETED" ? this.#delete(nameOf(object)) : this.#put(object);
    // The namespace that is trusted with exceptions may be an ignored one.
    if (this.#informer.subscribeToAll) this.#informer.subscribeToAll(listener);
    else this.#informer.subscribe(listener);
  }

  list(): readonly CompiledException[] {
    return this.#current.list();
  }

  lookupFor(request: AdmissionRequest, context: LookupContext): ExceptionLookup {
    if (this.#informer?.isFresh === false) {
      // A cache that is out of date may hold an exception that has been withdrawn.
      let lookup: MaybePromise<ExceptionLookup> | undefined;
      const read = (): MaybePromise<ExceptionLookup> =>
        andThen(this.#readDirectly(context.cluster), (index) => (lookup = index.lookupFor(request, context)));
      return (policy) =>
        this.source.mayName?.(policy) === false ? [] : andThen((lookup ??= read()), (find) => find(policy));
    }
    if (this.#informer && this.#isReadDirectly) this.#replace(this.#informer.list());
    this.#isReadDirectly = false;
    return this.#current.lookupFor(request, context);
  }

  get #current(): ExceptionIndex {
    return (this.#index ??= new ExceptionIndex(
      [...this.#entries.values()].flatMap(({ exception }) => exception ?? []),
    ));
  }

  #readDirectly(cluster: ClusterView): MaybePromise<ExceptionIndex> {
    return andThen(cluster.list(this.source.kind), (objects) => {
      this.#replace(objects);
      this.#isReadDirectly = true;
      return this.#current;
    });
  }

  #replace(objects: readonly KubeObject[]): void {
    const names = new Set(objects.map(nameOf));
    for (const name of this.#entries.keys()) if (!names.has(name)) this.#delete(name);
    for (const object of objects) this.#put(object);
  }

  #put(object: KubeObject): void {
    const name = nameOf(object);
    const known = this.#entries.get(name);
    if (known && jsonEqual(essenceOf(known.object), essenceOf(object))) return;
    this.#delete(name);
    const { problems, exception } = this.source.read(object);
    const host = this.#host;
    this.#entries.set(name, {
      object,
      exception,
      untrack: host && exception && trackExpiry(exception, "cluster", host),
    });
    if (problems.length === 0) return;
    const reason = problems.map(({ path, message }) => `${path}: ${message}`).join("; ");
    host?.log.error({ exception: name, reason }, "a PolicyException is invalid, so it excuses nothing");
  }

  #delete(name: string): void {
    this.#entries.get(name)?.untrack?.();
    this.#entries.delete(name);
    this.#index = undefined;
  }
}

const nameOf = ({ metadata }: KubeObject): string => [metadata?.namespace, metadata?.name].filter(Boolean).join("/");
const essenceOf = ({ spec, metadata }: KubeObject): unknown => [spec ?? null, metadata?.labels ?? null];
