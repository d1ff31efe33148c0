import {
  type AdmissionRequest,
  cloneJson,
  type Context,
  type Draft,
  freezeJson,
  getOwn,
  isForSecret,
  isRecord,
  type KubeObject,
  setOwn,
  withDecodedData,
} from "@pratique/core";

export type DeepPartial<T> = T extends readonly unknown[]
  ? T
  : T extends object
    ? { [K in keyof T]?: DeepPartial<T[K]> }
    : T;

export interface ValidateResponse {
  allowed: boolean;
  statusMessage?: string;
  statusCode?: number;
  warnings?: string[];
}

type MetadataMap = "labels" | "annotations";

/** Methods are getters throughout, so that an action can destructure its request, and pays only for those that it uses. */
abstract class ActionRequest<T> {
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  /** The object; on DELETE the old one. The text values of a Secret's `data` are decoded. */
  abstract readonly Raw: T;

  /** Aborted when the action's time is up, or the API server has stopped waiting. */
  get Signal(): AbortSignal {
    return this.#context.signal;
  }

  get HasLabel(): (key: string) => boolean {
    return (key) => this.#has("labels", key);
  }

  get HasAnnotation(): (key: string) => boolean {
    return (key) => this.#has("annotations", key);
  }

  #has(map: MetadataMap, key: string): boolean {
    return getOwn(this.partial.metadata?.[map], key) !== undefined;
  }

  /** `Raw`, for work on its metadata alone. */
  protected get partial(): Pick<KubeObject, "metadata"> {
    return this.Raw as KubeObject;
  }
}

function decoded(object: KubeObject, request: AdmissionRequest): KubeObject {
  return isForSecret(request) ? withDecodedData(object) : object;
}

function frozenView(object: KubeObject, request: AdmissionRequest): KubeObject {
  return isForSecret(request) ? freezeJson(withDecodedData(object)) : object;
}

const approve = (warnings?: string[]): ValidateResponse => ({ allowed: true, warnings });

const deny = (message?: string, code?: number, warnings?: string[]): ValidateResponse => ({
  allowed: false,
  statusMessage: message,
  statusCode: code,
  warnings,
});

/** What a Validate action gets. All that it holds is frozen. */
export class ValidateRequest<T> extends ActionRequest<T> {
  readonly Raw: T;
  /** The stored object, on UPDATE and DELETE. A Secret is decoded as in `Raw`. */
  readonly OldResource: T | undefined;
  /** The whole request, as the API server sent it. */
  readonly Request: AdmissionRequest<T>;

  constructor(request: AdmissionRequest, context: Context) {
    super(context);
    this.Raw = frozenView(request.object ?? request.oldObject ?? {}, request) as T;
    this.OldResource = request.oldObject ? (frozenView(request.oldObject, request) as T) : undefined;
    this.Request = request as AdmissionRequest<T>;
  }

  get Approve(): (warnings?: string[]) => ValidateResponse {
    return approve;
  }

  /** `code` is the HTTP status that the client gets: 400 to 599, by default 403. */
  get Deny(): (message?: string, code?: number, warnings?: string[]) => ValidateResponse {
    return deny;
  }
}

/**
 * The patch is a difference from the request, so actions get a copy. Each part is copied when it is first read, since
 * most want only the user. Getters would do too, but V8 keeps new ones, and so the request, in its old generation.
 */
function lazyCopyOf(request: AdmissionRequest): AdmissionRequest {
  return new Proxy<AdmissionRequest & Record<string, unknown>>(
    { ...request },
    {
      get(copy, key: keyof AdmissionRequest) {
        const part = copy[key];
        return Object.hasOwn(copy, key) && typeof part === "object" && part === request[key]
          ? (copy[key as string] = cloneJson(part))
          : part;
      },
    },
  );
}

/** What a Mutate action gets. */
export class MutateRequest<T> extends ActionRequest<T> {
  readonly #draft: Draft;
  readonly #request: AdmissionRequest;
  #oldResource?: KubeObject;
  #copy?: AdmissionRequest;

  constructor(draft: Draft, request: AdmissionRequest, context: Context) {
    super(context);
    this.#draft = draft;
    this.#request = request;
  }

  /** The object as earlier actions left it. Edit it, or assign another. */
  get Raw(): T {
    return this.#draft.object as T;
  }

  set Raw(object: T) {
    this.#draft.object = object as KubeObject;
  }

  /** The stored object, on UPDATE and DELETE. A Secret is decoded as in `Raw`. */
  get OldResource(): T | undefined {
    const { oldObject } = this.#request;
    return oldObject ? ((this.#oldResource ??= decoded(cloneJson(oldObject), this.#request)) as T) : undefined;
  }

  /** The whole request, as the API server sent it. */
  get Request(): AdmissionRequest<T> {
    return (this.#copy ??= lazyCopyOf(this.#request)) as AdmissionRequest<T>;
  }

  get IsDryRun(): boolean {
    return this.#request.dryRun === true;
  }

  get PermitSideEffects(): boolean {
    return !this.IsDryRun;
  }

  get SetLabel(): (key: string, value: string) => this {
    return (key, value) => this.#set("labels", key, value);
  }

  get SetAnnotation(): (key: string, value: string) => this {
    return (key, value) => this.#set("annotations", key, value);
  }

  get RemoveLabel(): (key: string) => this {
    return (key) => this.#remove("labels", key);
  }

  get RemoveAnnotation(): (key: string) => this {
    return (key) => this.#remove("annotations", key);
  }

  /** A deep merge in which the argument wins and lists are replaced whole. `Raw` becomes a new object. */
  get Merge(): (partial: DeepPartial<T>) => void {
    return (partial) => {
      this.#draft.object = merge(this.#draft.object, partial) as KubeObject;
    };
  }

  protected override get partial(): Pick<KubeObject, "metadata"> {
    return this.#draft.partial ?? this.#draft.object;
  }

  #set(map: MetadataMap, key: string, value: string): this {
    // The API server would fail the request with a 500 that names no policy.
    if (typeof value !== "string") throw new TypeError(`metadata.${map}[${key}] must be a string, not ${typeof value}`);
    setOwn(((this.partial.metadata ??= {})[map] ??= {}), key, value);
    return this;
  }

  #remove(map: MetadataMap, key: string): this {
    delete this.partial.metadata?.[map]?.[key];
    return this;
  }
}

/** Copies what it takes from `over`, which may be a constant that later requests share. */
function merge(base: unknown, over: unknown): unknown {
  if (!isRecord(base) || !isRecord(over) || over instanceof Date) return cloneJson(over);
  // Not a spread: one that then gains a key gets a new shape each time, which slows all code that reads it.
  const merged: Record<string, unknown> = {};
  for (const key in base) setOwn(merged, key, base[key]);
  for (const key of Object.keys(over)) setOwn(merged, key, merge(getOwn(base, key), over[key]));
  return merged;
}
