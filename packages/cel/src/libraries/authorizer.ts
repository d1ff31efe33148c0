import { Range } from "../estimate/range.js";
import { method, type Costs, type Library, type Overload, type OverloadOptions } from "../library.js";
import { spend } from "../meter.js";
import { sizeOf } from "../values/inspect.js";
import { BOOL, libraryType, STRING, type Type } from "../values/types.js";
import { CelObject, fail, NO_SUCH_OVERLOAD, type ErrorValue, type ValueOrError, type Value } from "../values/value.js";
import { FLAT_EQUALITY, PER_CHARACTER } from "./costs.js";
import { dns1123Label, dns1123Subdomain } from "./names.js";
import { trim } from "./strings.js";

/** An empty string is a part that the expression did not give. */
export interface ResourceAttributes {
  group: string;
  resource: string;
  subresource: string;
  namespace: string;
  name: string;
  fieldSelector: string;
  labelSelector: string;
}

/** What `check(verb)` asks. It has either a `path` or a `resource`. */
export interface AuthorizationQuery {
  verb: string;
  /** Set by `authorizer.serviceAccount(…)`. Otherwise the question is about the request's own user. */
  serviceAccount?: { namespace: string; name: string };
  path?: string;
  resource?: ResourceAttributes;
}

export interface AuthorizationDecision {
  allowed: boolean;
  reason?: string;
  error?: string;
}

/** Whatever this throws ends the evaluation and reaches its caller, who may find the answer and evaluate again. */
export type Authorize = (query: AuthorizationQuery) => AuthorizationDecision;

const stageType = (name: string): Type => libraryType(`kubernetes.authorization.${name}`, FLAT_EQUALITY);
const AUTHORIZER = stageType("Authorizer");
const PATH_CHECK = stageType("PathCheck");
const GROUP_CHECK = stageType("GroupCheck");
const RESOURCE_CHECK = stageType("ResourceCheck");
const DECISION = stageType("Decision");

const NO_RESOURCE: ResourceAttributes = {
  group: "",
  resource: "",
  subresource: "",
  namespace: "",
  name: "",
  fieldSelector: "",
  labelSelector: "",
};

/** A question in the making, and at last its answer. */
class Stage extends CelObject {
  constructor(
    private readonly stage: Type,
    readonly authorize: Authorize,
    readonly query: Omit<AuthorizationQuery, "verb">,
    readonly decision: AuthorizationDecision = { allowed: false },
  ) {
    super();
  }

  get type(): Type {
    return this.stage;
  }

  equals(): ErrorValue {
    return NO_SUCH_OVERLOAD;
  }

  with(stage: Type, parts: Partial<AuthorizationQuery>): Stage {
    return new Stage(stage, this.authorize, { ...this.query, ...parts });
  }

  withResource(stage: Type, parts: Partial<ResourceAttributes>): Stage {
    return this.with(stage, { resource: { ...NO_RESOURCE, ...this.query.resource, ...parts } });
  }
}

/** Declares `authorizer` and `authorizer.requestResource`. */
export const AUTHORIZER_VARIABLES: Readonly<Record<string, Type>> = {
  authorizer: AUTHORIZER,
  "authorizer.requestResource": RESOURCE_CHECK,
};

/** The values of the variables that `AUTHORIZER_VARIABLES` declares. */
export function authorizerValues(
  authorize: Authorize,
  requestResource: Partial<ResourceAttributes> = {},
): Record<string, Value> {
  const authorizer = new Stage(AUTHORIZER, authorize, {});
  return { authorizer, "authorizer.requestResource": authorizer.withResource(RESOURCE_CHECK, requestResource) };
}

function serviceAccount(stage: Stage, namespace: string, name: string): ValueOrError {
  spend(4 * (namespace.length + name.length));
  if (dns1123Subdomain(name).length > 0) return fail("Invalid service account name");
  if (dns1123Label(namespace).length > 0) return fail("Invalid service account namespace");
  return stage.with(AUTHORIZER, { serviceAccount: { namespace, name } });
}

function check({ authorize, query }: Stage, verb: string): Stage {
  return new Stage(DECISION, authorize, query, authorize({ ...query, verb }));
}

function narrowing(part: keyof ResourceAttributes, options?: OverloadOptions): Overload {
  return method(
    part,
    [RESOURCE_CHECK, STRING],
    RESOURCE_CHECK,
    (stage: Stage, text: string) => stage.withResource(RESOURCE_CHECK, { [part]: text }),
    options,
  );
}

/** So expensive that an expression can make only two. */
const CHECK_COST = 350_000;
const CHECKING: Costs = {
  cost: () => CHECK_COST,
  dynamicCost: () => CHECK_COST,
  estimate: () => ({ cost: Range.exactly(CHECK_COST) }),
};

export const authorizerLibrary: Library = {
  overloads: [
    method("path", [AUTHORIZER, STRING], PATH_CHECK, (stage: Stage, path: string) =>
      trim(path) === "" ? fail("path must not be empty") : stage.with(PATH_CHECK, { path }),
    ),
    method("group", [AUTHORIZER, STRING], GROUP_CHECK, (stage: Stage, group: string) =>
      stage.withResource(GROUP_CHECK, { group }),
    ),
    method("serviceAccount", [AUTHORIZER, STRING, STRING], AUTHORIZER, serviceAccount),
    method("resource", [GROUP_CHECK, STRING], RESOURCE_CHECK, (stage: Stage, resource: string) =>
      trim(resource) === "" ? fail("resource must not be empty") : stage.withResource(RESOURCE_CHECK, { resource }),
    ),
    narrowing("subresource"),
    narrowing("namespace"),
    narrowing("name"),
    ...[PATH_CHECK, RESOURCE_CHECK].map((type) => method("check", [type, STRING], DECISION, check, CHECKING)),
    method("allowed", [DECISION], BOOL, ({ decision }: Stage) => decision.allowed),
    method("reason", [DECISION], STRING, ({ decision }: Stage) => decision.reason ?? ""),
    method("errored", [DECISION], BOOL, ({ decision }: Stage) => decision.error !== undefined),
    method("error", [DECISION], STRING, ({ decision }: Stage) => decision.error ?? ""),
  ],
};

/** A list, a scan, and a requirement costing 50 for every two characters. */
const selectorCost = (size: Range): Range =>
  Range.exactly(10).plus(size.scaled(PER_CHARACTER)).plus(size.scaled(0.5).scaled(50));

const SELECTING: Costs = {
  cost: ([, selector]) => Number(selectorCost(Range.exactly(sizeOf(selector))).max),
  estimate: (_check, selector) => ({ cost: selectorCost(selector.size) }),
};

export const authorizerSelectorsLibrary: Library = {
  overloads: [narrowing("fieldSelector", SELECTING), narrowing("labelSelector", SELECTING)],
};
