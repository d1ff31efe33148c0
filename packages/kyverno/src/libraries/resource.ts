import {
  attempt,
  CelObject,
  DYN,
  type ErrorValue,
  func,
  type Library,
  libraryType,
  mapOf,
  type Overload,
  STRING,
  toJson,
  type Type,
  type Value,
  type ValueOrError,
} from "@pratique/cel";
import { recordOf } from "@pratique/core";
import type { FunctionLibrary } from "../environment.js";
import { runningScope } from "../scope.js";
import { withLowerCamel } from "./names.js";
import { resourceNeeds } from "./resource-needs.js";
import { getResource, listResources, ONLY_REVIEWS, pluralOf, postReview, REVIEWS } from "./resource-reads.js";

const OBJECT = mapOf(STRING, DYN);
const LABELS = mapOf(STRING, STRING);
const GVR = libraryType("schema.GroupVersionResource");

class Gvr extends CelObject {
  constructor(
    readonly apiVersion: string,
    readonly plural: string,
  ) {
    super();
  }

  get type(): Type {
    return GVR;
  }

  equals(other: Value): boolean {
    return other instanceof Gvr && other.apiVersion === this.apiVersion && other.plural === this.plural;
  }
}

type Read = (apiVersion: string, plural: string, namespace: string, last: Value | undefined) => ValueOrError;

const get: Read = (apiVersion, plural, namespace, name) =>
  getResource(runningScope(), { apiVersion, plural, namespace }, name as string);
const list: Read = (apiVersion, plural, namespace, labels = {}) =>
  listResources(runningScope(), { apiVersion, plural, namespace }, recordOf(toJson(labels)));
const post: Read = (apiVersion, plural, namespace, body = {}) =>
  postReview(runningScope(), { apiVersion, plural, namespace }, recordOf(toJson(body)));

/** A function for each way to name the resource. Without `takesNamespace` it works in the policy's own, if it has one. */
function overloadsOf(name: string, read: Read, takesNamespace: boolean, last: Type[]): Overload[] {
  const run = (apiVersion: string, plural: string, ...rest: Value[]): ValueOrError => {
    const namespace = takesNamespace ? (rest.shift() as string) : (runningScope().policy.namespace ?? "");
    return attempt(() => read(apiVersion, plural, namespace, rest[0]), `${name}: `);
  };
  const rest = [...(takesNamespace ? [STRING] : []), ...last];
  const byPlural = func(name, [STRING, STRING, ...rest], OBJECT, run);
  const byGvr = func(name, [GVR, ...rest], OBJECT, ({ apiVersion, plural }: Gvr, ...others: Value[]) =>
    run(apiVersion, plural, ...others),
  );
  return read === post ? [byPlural] : [byPlural, byGvr];
}

function toGvr(apiVersion: string, kind: string): Gvr | ErrorValue {
  return attempt(() => new Gvr(apiVersion, pluralOf(runningScope(), apiVersion, kind)), "resource.ToGVR: ");
}

const refuseWrites: Library["validate"] = (nodes, report) => {
  for (const expr of nodes) {
    const plural = expr.kind === "call" && /^resource\.[Pp]ost$/.test(expr.name) ? expr.args[1] : undefined;
    if (plural?.kind === "literal" && !REVIEWS.some((review) => review === plural.value)) {
      report(plural, `resource.Post is not supported here: ${ONLY_REVIEWS}`);
    }
  }
};

function libraryFor(takesNamespace: boolean): Library {
  const overloads = [
    ...overloadsOf("resource.Get", get, takesNamespace, [STRING]),
    ...overloadsOf("resource.List", list, takesNamespace, []),
    ...overloadsOf("resource.List", list, takesNamespace, [LABELS]),
    ...overloadsOf("resource.Post", post, false, [OBJECT]),
    ...(takesNamespace ? overloadsOf("resource.Post", post, true, [OBJECT]) : []),
    func("resource.ToGVR", [STRING, STRING], GVR, toGvr),
  ];
  return { overloads: withLowerCamel(overloads), validate: refuseWrites };
}

export const resourceLibrary: FunctionLibrary = {
  ...libraryFor(true),
  confined: libraryFor(false),
  needs: resourceNeeds,
};
