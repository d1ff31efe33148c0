import {
  type AdmissionRequest,
  type ApiResource,
  createHost,
  InputError,
  isCustomResourceDefinition,
  kindOf,
  type KubeObject,
  MemoryCluster,
  messageOf,
  type Operation,
  placeIn,
  type Plugin,
  type PolicyResult,
  recordOf,
  requestFor,
  type SourceDocument,
  builtInKinds,
  type Host,
} from "@pratique/core";
import { assumeResource, Engine } from "@pratique/engine";
import { documentFormats, type FormatOptions } from "@pratique/offline";
import { type Inputs, subresourceOf } from "./inputs.js";
import type { Result } from "./suite-file.js";

const TIMEOUT_MS = 30_000;

/** What one policy made of one request. */
export interface Outcome {
  id: string;
  result: Result;
  reason?: string;
  /** The name of the exception that skipped it. */
  exception?: string;
  /** For a policy that works in the background: what it would write. */
  changes?: { object: KubeObject; before?: KubeObject }[];
}

export interface Evaluated {
  /** After all mutators. */
  object: KubeObject;
  outcomes: Outcome[];
}

/** A plugin of `@pratique/kyverno` that generates, deletes or mutates stored objects. */
interface Planner extends Plugin {
  action: "generate" | "mutate" | "delete";
  plan(request: AdmissionRequest, host: Host): Promise<{ skipped?: string } & Required<Pick<Outcome, "changes">>>;
}

/** Kyverno's tests judge an object as it is written: with no defaults, and none of the API server's own checks. */
export class Evaluation {
  readonly resources: KubeObject[];
  readonly targets: KubeObject[];
  readonly #cluster = new MemoryCluster();
  readonly #engine: Engine;
  readonly #evaluated = new Map<KubeObject, Partial<Record<Operation, Promise<Evaluated>>>>();

  private constructor(
    readonly inputs: Inputs,
    private readonly plugins: readonly Plugin[],
  ) {
    const { policies, existing, targets, resources } = inputs;
    for (const object of [...policies.map((one) => one.object), ...existing].filter(isCustomResourceDefinition))
      this.#cluster.put(object);
    this.targets = targets.map((object) => this.placed(object));
    for (const object of [...existing.map((one) => this.placed(one)), ...this.targets]) this.#cluster.put(object);
    this.resources = resources.map((object) => this.placed(withEmptyMaps(object) as KubeObject));
    this.#engine = new Engine({ cluster: this.#cluster, workloads: "off", statusAnnotations: false });
  }

  /** Throws an `InputError` if a policy cannot be loaded. */
  static async of(
    inputs: Inputs,
    options: FormatOptions & { notice?: (message: string) => void },
  ): Promise<Evaluation> {
    const namespaces = inputs.existing.flatMap(({ kind, metadata }) =>
      kind === "Namespace" ? (metadata?.name ?? []) : [],
    );
    const formats = documentFormats({ ...options, kyvernoTest: { namespaces } });
    const documents = withBindings(inputs.policies.filter(({ object }) => !isCustomResourceDefinition(object)));
    const context = { allDocuments: inputs.policies, notice: options.notice ?? (() => undefined) };
    const plugins: Plugin[] = [];
    for (const format of formats)
      plugins.push(
        ...(await format.compile(
          documents.filter(({ object }) => format.accepts(object)),
          context,
        )),
      );
    if (plugins.length === 0) throw new InputError("policies: the files hold no policy");
    const evaluation = new Evaluation(inputs, plugins);
    await evaluation.#engine.load(plugins);
    return evaluation;
  }

  /** In the namespace `default`, if it needs one and names none. */
  placed(object: KubeObject): KubeObject {
    if (object.kind === "ImageData") return object;
    return placeIn("default", object, this.#resourceOf(object));
  }

  secrets(): readonly KubeObject[] {
    return this.#cluster.list(builtInKinds.Secret);
  }

  evaluate(object: KubeObject, operation: Operation): Promise<Evaluated> {
    const known = this.#evaluated.get(object) ?? {};
    this.#evaluated.set(object, known);
    return (known[operation] ??= this.#evaluate(object, operation));
  }

  async #evaluate(given: KubeObject, operation: Operation): Promise<Evaluated> {
    const results: PolicyResult[] = [];
    const call = { timeoutMs: TIMEOUT_MS, results };
    await this.#engine.mutate(this.#requestFor(given, operation), call);
    const object =
      (operation === "DELETE" ? undefined : results.findLast(({ change }) => change)?.change?.after) ?? given;
    const request = this.#requestFor(object, operation, given);
    await this.#engine.validate(request, call);

    const planners = this.plugins.filter((plugin): plugin is Planner => "plan" in plugin);
    // Their validators only take note of the request.
    const notes = new Set(planners.flatMap(({ validators = [] }) => validators.map(({ id }) => id)));
    const outcomes = results.filter(({ id, phase }) => phase === "mutate" || !notes.has(id)).map(outcomeOf);
    for (const planner of planners) outcomes.push(await this.#plan(planner, request));
    return { object, outcomes };
  }

  async #plan(planner: Planner, request: AdmissionRequest): Promise<Outcome> {
    const id = planner.name;
    const exceptionSources = (): NonNullable<Plugin["exceptions"]>[] =>
      this.plugins.flatMap(({ exceptions }) => exceptions ?? []);
    try {
      const { skipped, changes } = await planner.plan(
        request,
        createHost({ cluster: this.#cluster, exceptionSources }),
      );
      if (skipped !== undefined) return { id, result: "skip", reason: skipped };
      const isKept = planner.action === "delete" && changes.length === 0;
      return isKept ? { id, result: "fail", reason: "its conditions do not hold" } : { id, result: "pass", changes };
    } catch (error) {
      return { id, result: "error", reason: messageOf(error) };
    }
  }

  #resourceOf(object: KubeObject): ApiResource {
    const kind = kindOf(object);
    const known = this.#cluster.resourceOf(kind);
    if (known) return known;
    const { resource } = assumeResource(kind, this.plugins, this.#cluster);
    this.#cluster.define([resource]);
    return resource;
  }

  #requestFor(object: KubeObject, operation: Operation, stored = object): AdmissionRequest {
    const request = requestFor({
      uid: "00000000-0000-4000-8000-000000000000",
      resource: this.#resourceOf(object),
      object: operation === "DELETE" ? null : object,
      oldObject: operation === "UPDATE" || operation === "DELETE" ? stored : null,
      user: this.inputs.user,
    });
    const route = subresourceOf(this.inputs, object);
    if (!route) return { ...request, operation };
    const { group = "", version = "v1", name = "" } = route.parent as Record<string, string | undefined>;
    const resource = { group, version, resource: name };
    return { ...request, operation, resource, requestResource: resource, subResource: route.name };
  }
}

/** An audit annotation is a finding too, but no failure. */
function outcomeOf({ id, result, reason, exception, findings }: PolicyResult): Outcome {
  const denials = findings.filter(({ action }) => action === "deny").map(({ message }) => message);
  if (result === "error" || result === "skip") return { id, result, reason, exception };
  return denials.length > 0 ? { id, result: "fail", reason: denials.join("; ") } : { id, result: "pass" };
}

/** Kyverno runs Kubernetes' own policies even with no binding, and counts a violation whatever the actions are. */
function withBindings(documents: SourceDocument[]): SourceDocument[] {
  const actions = (kind: string): object => (kind.startsWith("Validating") ? { validationActions: ["Deny"] } : {});
  return documents.flatMap((document) => {
    const { source, object } = document;
    const { apiVersion, kind, metadata, spec } = object;
    if (kind.endsWith("AdmissionPolicyBinding"))
      return { source, object: { ...object, spec: { ...recordOf(spec), ...actions(kind) } } };
    const isBound = documents.some(
      (other) => other.object.kind === `${kind}Binding` && recordOf(other.object.spec).policyName === metadata?.name,
    );
    if (!kind.endsWith("AdmissionPolicy") || isBound) return document;
    const binding = {
      apiVersion,
      kind: `${kind}Binding`,
      metadata: { name: metadata?.name },
      spec: { policyName: metadata?.name, ...actions(kind) },
    };
    return [document, { source, object: binding }];
  });
}

const MAP_FIELDS = ["annotations", "labels", "matchLabels", "nodeSelector", "data", "stringData"];

/** Kyverno reads `labels:` with nothing after it as an empty map. */
function withEmptyMaps(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withEmptyMaps);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [
      key,
      child === null && MAP_FIELDS.includes(key) ? {} : withEmptyMaps(child),
    ]),
  );
}
