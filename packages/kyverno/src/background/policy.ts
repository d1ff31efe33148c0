import type { Definitions } from "@pratique/cel-policy";
import {
  addressOf,
  type AdmissionRequest,
  type ClusterNeed,
  type Effect,
  type Host,
  isNamespaceKind,
  type KubeObject,
  messageOf,
  type Plugin,
} from "@pratique/core";
import type { Compiled, PluginContext } from "../kind.js";
import { fieldsOf, type Policy, policyNeeds } from "../policy.js";
import { Activity } from "./activity.js";
import { POLICY_NAME } from "./generating/labels.js";
import { LEASE_NEED, uncached } from "./needs.js";
import { recorderFor } from "./triggers/recorder.js";

/** What a policy's background work is evaluated in. */
export interface Surroundings extends Pick<
  Host,
  "cluster" | "clock" | "log" | "signal" | "namespace" | "ignoredNamespaces" | "exceptionSources"
> {
  definitions?: Definitions;
}

/** What a policy would write because of one request. */
export interface Plan {
  /** Why it does not apply, if it does not. */
  skipped?: string;
  /** `before` is the stored object that a mutation changes. */
  changes: { object: KubeObject; before?: KubeObject }[];
}

/** What the leader runs a policy with. */
export interface Setting {
  host: Host;
  /** The policy as it was written or stored. */
  document: KubeObject;
  definitions: Definitions;
  activity: Activity;
}

/** One sort of background work. `plan` writes nothing, and throws if the policy cannot be evaluated. */
export interface Work {
  action: "generate" | "mutate" | "delete";
  needs: ClusterNeed[];
  plan: (request: AdmissionRequest, surroundings: Surroundings) => Promise<Plan>;
  run(setting: Setting): Promise<void>;
  /** Requests that fit the policy's rules set it off. */
  hasTriggers: boolean;
}

export interface BackgroundPlugin extends Plugin {
  activity: Activity;
  action: Work["action"];
  /** What `preview` shows, with the reason if the policy does not apply. It throws if that cannot be evaluated. */
  plan(request: AdmissionRequest, host: Host): Promise<Plan>;
}

/** The plugin that does a policy's background work, and shows it to `check`. */
export function compileWork(policy: Policy, document: KubeObject, work: Work, name = policy.id): Compiled {
  const source = { policy: fieldsOf(policy).name, id: policy.id };
  const toPlugin = ({ definitions, options }: PluginContext): BackgroundPlugin => {
    const activity = new Activity();
    const excluded = options.excludedNamespaces ?? [];
    const within = (host: Host): Host => ({ ...host, ignoredNamespaces: [...host.ignoredNamespaces, ...excluded] });
    const recorder = work.hasTriggers && !options.background ? recorderFor(policy, definitions) : undefined;
    const plan: BackgroundPlugin["plan"] = (request, host) => work.plan(request, { ...within(host), definitions });
    return {
      name,
      activity,
      action: work.action,
      plan,
      needs: [...policyNeeds(policy, definitions).map(uncached), ...work.needs, ...(recorder?.needs ?? []), LEASE_NEED],
      validators: recorder?.validators,
      backgroundValidators: [],
      start: (host) => recorder?.start?.(host),
      controllers: [{ name, run: (host) => work.run({ host: within(host), document, definitions, activity }) }],
      async preview(request, host) {
        try {
          const { changes } = await plan(request, host);
          const made = work.action === "generate" ? await withoutTaken(changes, host) : changes;
          return made.map((change) => ({ ...source, action: work.action, ...change }) as Effect);
        } catch (error) {
          return [{ ...source, action: "error", message: `would not ${work.action} anything: ${messageOf(error)}` }];
        }
      },
    };
  };
  return { policies: [policy], toPlugins: (context) => [toPlugin(context)] };
}

/** An object that no policy has generated keeps its name. Offline, every Namespace seems to exist. */
async function withoutTaken(changes: Plan["changes"], { cluster }: Host): Promise<Plan["changes"]> {
  const free = [];
  for (const change of changes) {
    const { kind, name, namespace } = addressOf(change.object);
    const stored = isNamespaceKind(kind) ? undefined : await (cluster.admitted ?? cluster).get(kind, name, namespace);
    if (!stored || stored.metadata?.labels?.[POLICY_NAME] !== undefined) free.push(change);
  }
  return free;
}
