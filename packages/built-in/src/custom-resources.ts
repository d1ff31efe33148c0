import {
  type AdmissionRequest,
  builtInKinds,
  cloneJson,
  type ClusterIndex,
  type ClusterView,
  type Context,
  type Finding,
  InputError,
  type KubeObject,
  listOf,
  type Mutator,
  type Plugin,
  qualifiedResource,
  recordOf,
  resourcesDefinedBy,
  silentLogger,
} from "@pratique/core";
import type { DefinitionOptions } from "@pratique/schema";
import { builtInShape } from "@pratique/schema/fields";
import type { Findings } from "./findings.js";

const STEP = "CustomResourceDefinition";

const DEFINITIONS_BY_KIND: ClusterIndex = {
  kind: builtInKinds.CustomResourceDefinition,
  keys: (crd) => resourcesDefinedBy(crd).map(({ group, kind }) => `${group}/${kind}`),
};

const isUnknownField = ({ action, field }: Finding): boolean => action === "warn" && field !== undefined;

const asDenial = (finding: Finding): Finding => ({ ...finding, action: "deny", code: 400 });

/** Prunes, defaults and validates custom resources by the CRDs that a cluster holds. */
export class CustomResources {
  /** Null for a CRD that cannot judge anything. */
  readonly #plugins = new WeakMap<KubeObject, Promise<Plugin | null>>();
  readonly #context: Context;

  constructor(
    cluster: ClusterView,
    private readonly options: DefinitionOptions & { notice: (message: string) => void },
  ) {
    this.#context = { cluster, signal: new AbortController().signal, log: silentLogger };
  }

  /** Undefined for a built-in kind, and where no CRD is given. */
  async definitionFor({ kind, resource }: AdmissionRequest): Promise<Plugin | undefined> {
    if (!kind.group.includes(".") || builtInShape(kind)) return undefined;
    const { cluster } = this.#context;
    // The plural is only a guess under a version that is not served.
    const crd = (await cluster.resourceOf(kind))
      ? await cluster.get(builtInKinds.CustomResourceDefinition, qualifiedResource(resource))
      : (await cluster.lookup(DEFINITIONS_BY_KIND, `${kind.group}/${kind.kind}`))[0];
    if (!crd) return undefined;
    if (!this.#plugins.has(crd)) this.#plugins.set(crd, this.#compile(crd));
    return (await this.#plugins.get(crd)) ?? undefined;
  }

  /** A pruned copy, with its defaults. If `isStrict`, a field that is pruned denies the object, as under `kubectl apply`. */
  async decode(
    definition: Plugin,
    request: AdmissionRequest,
    isStrict: boolean,
    findings: Findings,
  ): Promise<KubeObject> {
    const [object, found] = await this.#run(definition, request, ({ first }) => first);
    findings.add(
      STEP,
      found.map((one) => (isStrict && isUnknownField(one) ? asDenial(one) : one)),
    );
    return object;
  }

  /** For a CRD among the policies. It does the rest in its own turn, but as a webhook would, where such a field only warns. */
  async denyUnknownFields(policies: readonly Plugin[], request: AdmissionRequest, findings: Findings): Promise<void> {
    const definition = policies.find(({ name }) => name === `${STEP}/${qualifiedResource(request.resource)}`);
    if (!definition) return;
    const [, found] = await this.#run(definition, request, ({ first }) => first);
    findings.add(STEP, found.filter(isUnknownField).map(asDenial));
  }

  /** A copy without what this write may not change. */
  async asStored(definition: Plugin, request: AdmissionRequest): Promise<KubeObject> {
    return (await this.#run(definition, request, ({ last }) => last))[0];
  }

  async validate({ validators = [] }: Plugin, request: AdmissionRequest, findings: Findings): Promise<void> {
    for (const validator of validators) findings.add(STEP, await validator.validate(request, this.#context));
  }

  async #run(
    { mutators = [] }: Plugin,
    request: AdmissionRequest,
    isWanted: (mutator: Mutator) => unknown,
  ): Promise<[KubeObject, readonly Finding[]]> {
    const draft = { object: cloneJson(request.object ?? {}) };
    const findings = await mutators.find(isWanted)?.mutate(draft, request, this.#context);
    return [draft.object, findings ?? []];
  }

  async #compile(crd: KubeObject): Promise<Plugin | null> {
    // A CRD with no schema serves to tell a kind's plural and scope.
    if (!listOf(recordOf(crd.spec).versions).some((version) => recordOf(version).schema)) return null;
    const { customResourcePlugin } = await import("@pratique/schema");
    try {
      return customResourcePlugin(crd, `the CRD ${crd.metadata?.name ?? ""} is invalid`, this.options);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.options.notice(`${error.message.split("\n", 1).join()}; its resources are not checked against it`);
      return null;
    }
  }
}
