import {
  apiVersionOf,
  BUILT_IN_VERSION,
  type GroupVersionKind,
  kindKey,
  kindOf,
  type KubeObject,
  messageOf,
  type Problem,
  releasesAfterBuiltIn,
} from "@pratique/core";
import {
  builtInShape,
  findBuiltInFieldProblems,
  type Shape,
  withAnyNewFields,
  withFieldsOfServer,
} from "@pratique/schema/fields";
import { whyUnserved } from "./validation/api-versions.js";
import { findDecodingProblems } from "./validation/index.js";

/** What a real API server tells of its own kinds. */
export interface ServerDescription {
  serves(kind: GroupVersionKind): Promise<boolean>;
  /** The OpenAPI v3 document of the kind's group and version. */
  openApiOf(kind: GroupVersionKind): Promise<unknown>;
}

export interface ServerKindsOptions {
  /** The API server whose CEL a CRD gets. By default 1.34. After that, an unknown field may be a new one, and is kept. */
  kubernetesVersion?: string;
  /** A real API server of that version. The kinds and fields that exist are then its own. */
  server?: ServerDescription;
  /** Told, once each, of what had to be assumed. */
  notice?: (message: string) => void;
}

/** Which built-in kinds and fields exist, for an API server that may be older or newer than our tables. */
export class ServerKinds {
  readonly #isNewer: boolean;
  readonly #isServed = new Map<string, boolean>();
  readonly #shapes = new Map<string, Shape | undefined>();
  readonly #documents = new Map<string, Promise<unknown>>();

  constructor(private readonly options: ServerKindsOptions) {
    this.#isNewer = releasesAfterBuiltIn(options.kubernetesVersion) > 0;
  }

  /** Asks the real server, if there is one. Call it before a manifest of the kind is judged. */
  async learn(kind: GroupVersionKind): Promise<void> {
    const { server, kubernetesVersion } = this.options;
    const [key, known] = [kindKey(kind), builtInShape(kind)];
    if (!server || this.#isServed.has(key) || (!known && whyUnserved(kind) === undefined)) return;
    this.#isServed.set(key, await server.serves(kind));
    if (!known || !this.#isServed.get(key) || releasesAfterBuiltIn(kubernetesVersion) === 0) return;
    this.#shapes.set(key, withFieldsOfServer(known, kind, await this.#documentOf(kind, server)));
  }

  /** Undefined for a kind that our tables lack. */
  shapeOf(kind: GroupVersionKind): Shape | undefined {
    const known = this.#shapes.get(kindKey(kind));
    const builtIn = builtInShape(kind);
    return known ?? (builtIn && this.#isNewer ? withAnyNewFields(builtIn) : builtIn);
  }

  /** What `kubectl apply` is refused for before admission starts. */
  findManifestProblems(manifest: KubeObject, duplicateFields?: readonly string[]): Problem[] {
    const kind = kindOf(manifest);
    const isServed = this.#isServed.get(kindKey(kind));
    if (isServed === false && builtInShape(kind)) {
      const message = `the cluster does not serve ${kind.kind} in ${apiVersionOf(kind)}`;
      return [{ severity: "error", path: "apiVersion", message }];
    }
    const problems = findDecodingProblems(manifest, duplicateFields, { shape: this.shapeOf(kind), isServed });
    if (!this.#isNewer || this.#shapes.get(kindKey(kind))) return problems;
    // With no server to ask, a new field cannot be told from a misspelt one.
    const doubts = newFieldsOf(manifest).map((path): Problem => {
      return {
        severity: "warning",
        path,
        message: `Kubernetes ${BUILT_IN_VERSION} has no such field, so it is kept unchecked`,
      };
    });
    return [...problems, ...doubts];
  }

  #documentOf(kind: GroupVersionKind, server: ServerDescription): Promise<unknown> {
    const key = apiVersionOf(kind);
    const document =
      this.#documents.get(key) ??
      server.openApiOf(kind).catch((error: unknown) => {
        this.options.notice?.(
          `the fields of ${key} are taken from Kubernetes ${BUILT_IN_VERSION}: ${messageOf(error)}`,
        );
      });
    this.#documents.set(key, document);
    return document;
  }
}

/** The paths of the fields that our tables lack. */
export function newFieldsOf(object: KubeObject): string[] {
  return findBuiltInFieldProblems(object).flatMap(({ reason, path }) => (reason === "unknown" ? path : []));
}
