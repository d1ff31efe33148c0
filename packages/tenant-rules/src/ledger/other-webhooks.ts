import {
  type AdmissionRequest,
  type Host,
  type Informer,
  type Informers,
  type k8s,
  type KubeObject,
  type Labels,
  type LabelSelector,
} from "@pratique/core";
import { compileSelector, type SelectorTest } from "@pratique/matcher";
import { digestOf } from "../digest.js";
import { VALIDATING_WEBHOOKS_KIND } from "../registered-webhooks.js";

interface Webhook {
  isOwn: boolean;
  timeoutMs: number;
  rules: readonly k8s.RuleWithOperations[];
  selectsNamespace: SelectorTest;
  selectsObject: SelectorTest;
}

/** A request that was sent to a webhook just before that was changed or removed may reach us this much later. */
const LINGER_MS = 15_000;

/**
 * The validating webhooks that get a request beside the call that reserves for it. The API server calls them all at
 * once and waits for each, so their timeouts tell for how long a write that we admitted can be held up.
 */
export class OtherWebhooks {
  readonly #informer: Informer;
  readonly #current = new Map<string, Webhook[]>();
  #replaced: { webhooks: Webhook[]; until: number }[] = [];
  #digest: string | undefined;

  constructor(
    private readonly host: Pick<Host, "id" | "clock" | "signal">,
    informers: Informers,
  ) {
    this.#informer = informers.hold(VALIDATING_WEBHOOKS_KIND, host.signal);
    this.#informer.subscribe(({ type, object }) => {
      const [name, now] = [object.metadata?.name ?? "", host.clock.now()];
      const replaced = { webhooks: this.#current.get(name) ?? [], until: now + LINGER_MS };
      this.#replaced = [...this.#replaced.filter(({ until }) => until > now), replaced];
      this.#digest = undefined;
      const webhooks = webhooksIn(object).map((webhook) => compile(webhook, name === host.id));
      if (type === "DELETED") this.#current.delete(name);
      else this.#current.set(name, webhooks);
    });
  }

  /** The same for all who see the same webhooks. Undefined while they are not known. */
  get digest(): string | undefined {
    if (!this.#informer.isFresh) return undefined;
    const others = (): string[] =>
      this.#informer
        .list()
        .filter(({ metadata }) => metadata?.name !== this.host.id)
        .flatMap(webhooksIn)
        .map((one) => JSON.stringify([one.rules, one.namespaceSelector, one.objectSelector, one.timeoutSeconds]));
    return (this.#digest ??= digestOf(others().sort(), 8));
  }

  /** The longest timeout of those that may get the request. Their `matchConditions` are taken to hold. */
  timeoutMsFor(request: AdmissionRequest, namespaceLabels: Labels | undefined): number {
    const now = this.host.clock.now();
    const replaced = this.#replaced.flatMap(({ webhooks, until }) => (until > now ? webhooks : []));
    const { group, resource } = request.resource;
    // A workload's Pod and each other version of a kind get a call of their own from us.
    const hasOneCall = group === "" && resource !== "replicationcontrollers";
    const objects = [request.object, request.oldObject].filter((object) => object != null);
    const matching = [...this.#current.values(), replaced]
      .flat()
      .filter(({ isOwn, rules }) => !(isOwn && hasOneCall) && rules.some((rule) => covers(rule, request)))
      .filter(({ selectsNamespace }) => selectsNamespace(namespaceLabels))
      .filter(({ selectsObject }) => objects.some(({ metadata }) => selectsObject(metadata?.labels)));
    return Math.max(0, ...matching.map(({ timeoutMs }) => timeoutMs));
  }
}

function webhooksIn(configuration: KubeObject): k8s.ValidatingWebhook[] {
  return (configuration.webhooks ?? []) as k8s.ValidatingWebhook[];
}

function compile(webhook: k8s.ValidatingWebhook, isOwn: boolean): Webhook {
  return {
    isOwn,
    timeoutMs: (webhook.timeoutSeconds ?? 10) * 1000,
    rules: webhook.rules ?? [],
    selectsNamespace: compileSelector(webhook.namespaceSelector as LabelSelector | undefined),
    selectsObject: compileSelector(webhook.objectSelector as LabelSelector | undefined),
  };
}

/** In any version, since the API server may convert the object to that of the rule. Events have two groups. */
function covers(rule: k8s.RuleWithOperations, request: AdmissionRequest): boolean {
  const { operations = [], apiGroups = [], resources = [] } = rule;
  const fits = (pattern: string | undefined, value = ""): boolean => pattern === "*" || (pattern ?? "") === value;
  return (
    operations.some((operation) => fits(operation, request.operation)) &&
    (request.resource.resource === "events" || apiGroups.some((group) => fits(group, request.resource.group))) &&
    resources
      .map((pattern) => pattern.split("/"))
      .some(([name, subresource]) => fits(name, request.resource.resource) && fits(subresource, request.subResource))
  );
}
