import type { Connection, Host, WorkloadMode } from "@pratique/core";
import type { KeyPair } from "@pratique/tls";
import type { FailurePolicies } from "./failure-policies.js";
import type { Lifetimes } from "./rotation.js";
import type { Target } from "./target.js";

export interface WebhookOptions {
  /** What the API server does when a call fails. By default `Fail`. */
  failurePolicy?: "Fail" | "Ignore";
  /** From 1 to 30. By default 10. */
  timeoutSeconds?: number;
  /** Whether to mutate again after another webhook has changed the object. By default `Never`. */
  reinvocationPolicy?: "Never" | "IfNeeded";
  /** Besides the installation's own, kube-system and the host's ignored ones. */
  excludedNamespaces?: readonly string[];
}

export const WEBHOOK_DEFAULTS: Required<WebhookOptions> = {
  failurePolicy: "Fail",
  timeoutSeconds: 10,
  reinvocationPolicy: "Never",
  excludedNamespaces: [],
};

export interface RegistrationOptions extends WebhookOptions {
  /** An `https://` URL, or the `NAME` or `NAME:PORT` of a Service in the host's namespace. */
  target: string;
  /** For the namespaces in which a failed call is not to follow `failurePolicy`. */
  namespaceFailurePolicies?: FailurePolicies;
  /** The engine's. Unless it is `off`, workloads get a webhook of their own, for the sake of their Pods. */
  workloads?: WorkloadMode;
  /** Webhooks that do not exist are made only once some replica is ready. */
  isReady: () => boolean;
  /** Gets each certificate that this replica is to serve. */
  onKeyPair?: (keyPair: KeyPair) => void;
  /** With this, no certificate is issued. Returns the CA bundle, as PEM, if there is one for those given to `offer`. */
  ownCa?: () => string | undefined;
  /** Awaited when `pratique uninstall` removes more than the webhooks. It must stop whatever would put things back. */
  onUninstall?: () => Promise<void>;
  /** How long a token is used if no call is known to have failed. By default an hour, and never under 45 s. */
  tokenSeconds?: number;
  /** How long the others wait for a leader that has fallen silent, and half as long as for a replica. By default 15. */
  leaseSeconds?: number;
  /** How long a step of a rotation must stand before the next. By default 5 s. */
  settleMs?: number;
  /** By default a year for the certificate, and ten for the CA. */
  lifetimes?: Lifetimes;
}

/** What the parts of one replica's registration work with. */
export interface Settings extends Host, Connection, Omit<RegistrationOptions, "target"> {
  target: Target;
  leaseSeconds: number;
  settleMs: number;
  tokenSeconds: number;
  lifetimes: Lifetimes;
}
