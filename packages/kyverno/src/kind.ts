import type { Definitions, ReadContext } from "@pratique/cel-policy";
import type { CompileContext, KubeObject, Plugin } from "@pratique/core";
import type { CompiledException } from "@pratique/exceptions";
import type { Shape, Violation } from "@pratique/schema/fields";
import type { Policy } from "./policy.js";

export interface KyvernoOptions {
  /** The policies will judge stored objects, so they follow `evaluation.background`, not `evaluation.admission`. */
  background?: boolean;
  /** They will judge both requests and stored objects, so they follow both settings. */
  reports?: boolean;
  /** Those that the webhooks leave out. Background policies leave them alone too. */
  excludedNamespaces?: readonly string[];
  /** The server keeps its own webhooks, so a namespaced policy that they have not seen is not trusted. */
  registersWebhooks?: boolean;
  /** Where the cluster's PolicyExceptions are honoured; `*` is everywhere. By default the installation's own namespace. */
  exceptionNamespaces?: readonly string[];
  /**
   * For a `kyverno-test.yaml`, where every policy runs and every violation denies. `namespaceObject` is null but for
   * these namespaces.
   */
  kyvernoTest?: { namespaces: readonly string[] };
}

/** One kind of `policies.kyverno.io`, with its `Namespaced…` twin. */
export interface Kind<Spec = never> {
  /** The fields of `spec`. Any other is refused. */
  fields(): Record<string, Shape>;
  /** It is in a namespace itself and has no twin, as a PolicyException. Its expressions are not confined. */
  namespaced?: boolean;
  /** A list or a map in its expressions may mix types. */
  mixedLiterals?: boolean;
  /** Reports faults to `document.readContext`. What it gives is used only if there is none. */
  read(document: Document<Spec>): Compiled;
}

/** A document whose fields have the right types, and hold no nulls. */
export interface Document<Spec> {
  /** As written, such as `NamespacedValidatingPolicy`. */
  kind: string;
  name: string;
  /** Undefined for a kind that is cluster-scoped. */
  namespace: string | undefined;
  spec: Spec;
  object: KubeObject;
  /** Its `environment` has Kyverno's functions. */
  readContext: ReadContext;
}

export interface Compiled {
  /** What `readCommon` gave. */
  policies?: readonly Policy[];
  /** For a PolicyException. */
  exception?: CompiledException;
  /** Warnings for `lint` alone, since they would tire whoever loads the policy every day. */
  lint?(): Violation[];
  /** Called once all documents have been read. */
  toPlugins(context: PluginContext): Plugin[];
}

export interface PluginContext extends CompileContext {
  options: KyvernoOptions;
  /** The document's source, kind and name, to begin a notice with. */
  title: string;
  definitions: Definitions;
}
