import {
  type ClusterNeed,
  type ClusterView,
  DEFAULT_NAMESPACE,
  type GroupVersionKind,
  isDnsLabel,
  isDnsSubdomain,
  type KubeObject,
} from "@pratique/core";
import { ImageVerifier, type RegistryOptions } from "@pratique/image-signatures";
import { violations } from "@pratique/schema/fields";
import { confinementFault } from "../confinement.js";
import type { Document } from "../kind.js";

/** With no namespace, it is in Pratique's own. */
export interface SecretName {
  name: string;
  namespace: string | undefined;
}

const SECRET: GroupVersionKind = { group: "", version: "v1", kind: "Secret" };

let verifier: ImageVerifier | undefined;

/** One for all policies and threads. Call it as a policy loads, so that this thread hears what the others verify. */
export function sharedVerifier(): ImageVerifier {
  return (verifier ??= new ImageVerifier({ channel: "pratique/kyverno-images" }));
}

/** How one policy reaches registries. A namespaced one has its own namespace's Secrets, and nothing of Pratique's. */
export class RegistryAccess {
  /** Where Pratique keeps its own objects. */
  homeNamespace = DEFAULT_NAMESPACE;
  readonly #scope: string;

  constructor(
    private readonly policyNamespace: string | undefined,
    private readonly secrets: readonly SecretName[] = [],
    private readonly settings: Pick<RegistryOptions, "allowInsecureRegistry" | "timeoutMs"> = {},
  ) {
    this.#scope = JSON.stringify([policyNamespace, secrets]);
  }

  get needs(): ClusterNeed[] {
    return this.secrets.map(({ name, namespace }) => ({
      kind: SECRET,
      verbs: ["get"],
      resourceNames: [name],
      ...(namespace === undefined ? { inOwnNamespace: true } : { namespaces: [namespace] }),
    }));
  }

  /** The same, with more Secrets that are tried first. */
  with(secrets: readonly SecretName[]): RegistryAccess {
    return new RegistryAccess(this.policyNamespace, [...secrets, ...this.secrets], this.settings);
  }

  /** A Secret that is missing is passed over, as the kubelet does. */
  optionsFor(cluster: ClusterView): RegistryOptions {
    const read = async ({ name, namespace = this.homeNamespace }: SecretName): Promise<KubeObject | []> =>
      (await cluster.get(SECRET, name, namespace)) ?? [];
    return {
      scope: this.#scope,
      dockerConfig: this.policyNamespace === undefined,
      pullSecrets: async () => (await Promise.all(this.secrets.map(read))).flat(),
      allowInsecureRegistry: this.settings.allowInsecureRegistry,
      timeoutMs: this.settings.timeoutMs,
    };
  }
}

/** Reads `NAME` or `NAMESPACE/NAME`. */
export function readSecretName(text: string, path: string, document: Document<unknown>): SecretName {
  const slash = text.indexOf("/");
  const [namespace, name] = [slash < 0 ? document.namespace : text.slice(0, slash), text.slice(slash + 1)];
  const fault =
    !isDnsSubdomain(name) || (namespace !== undefined && !isDnsLabel(namespace))
      ? "must be the name of a Secret, or NAMESPACE/NAME"
      : confinementFault(document.namespace, { resource: "secrets", namespaced: true }, namespace);
  document.readContext.report(fault !== undefined && violations.invalid(path, text, fault));
  return { name, namespace };
}
