import { METADATA_FIELDS } from "./metadata.js";
import { choice, type Infer, integer, list, map, type Shape, struct, text } from "./shape.js";

const amounts = (description: string): Shape<Record<string, string>> => map(description, text("A quantity."));
const paths = (description: string): Shape<string[]> => list(description, text("A path."));

const attemptFields = {
  ticket: text("Unique to one admission."),
  uid: text("The object's uid."),
  base: text("For an update, the resourceVersion that it replaces."),
  holdMs: integer("By when all its validating webhooks have answered. Absent if that is not known.", 0, 2 ** 31 - 1),
  webhooks: text("A digest of the cluster's other webhooks, which holdMs was worked out from."),
};

const holderFields = { namespace: text("The object's namespace."), name: text("The object's name.") };

const quotaAttempt = struct("One write.", { ...attemptFields, amounts: amounts("What the object would use.") }, [
  "ticket",
  "uid",
  "amounts",
]);

const quotaBook = struct(
  "What is used and reserved of one quota.",
  {
    tenant: text("The Tenant's name."),
    name: text("The quota's name."),
    scopes: text("A digest of the scopes that used was counted under."),
    selector: text("A digest of the Tenant's uid and the namespaceSelector that used was counted under."),
    generation: integer("The generation of the Tenant that used was counted for.", 0, Number.MAX_SAFE_INTEGER),
    namespaces: list("The namespaces that used was counted in.", text("A namespace's name.")),
    used: amounts("What the stored objects use. A name that could not be counted is absent."),
    claims: list(
      "The objects that have writes under way.",
      struct(
        "One object. It holds the largest of its attempts, less what is counted. A name that starts with ~ stands for many.",
        {
          resource: text("Such as pods or deployments.apps."),
          ...holderFields,
          counted: amounts("The part of used that is this object's."),
          attempts: list("Writes that were admitted and have not been seen to end.", quotaAttempt),
        },
        ["resource", "namespace", "name", "counted", "attempts"],
      ),
    ),
  },
  ["tenant", "name", "scopes", "namespaces", "used", "claims"],
);

const hostBook = struct(
  "The Ingresses and routes that have, or are about to have, paths on one host.",
  {
    name: text("The host."),
    claims: list(
      "One for each Ingress or route.",
      struct(
        "One Ingress or route.",
        {
          kind: text("A route's kind, such as HTTPRoute. Absent for an Ingress."),
          ...holderFields,
          parents: list("A route's listeners.", text("A Gateway's namespace and name, a section and a port.")),
          paths: paths("Those that it was last seen to have."),
          attempts: list(
            "Writes that were admitted and have not been seen to end.",
            struct("One write.", { ...attemptFields, paths: paths("Those that it adds.") }, ["ticket", "uid", "paths"]),
          ),
        },
        ["namespace", "name", "paths", "attempts"],
      ),
    ),
  },
  ["name", "claims"],
);

const managedKey = struct(
  "One key on one kind.",
  {
    apiVersion: text("The kind's API version."),
    kind: text("The kind."),
    field: choice("Where the key is.", METADATA_FIELDS),
    key: text("The key."),
  },
  ["apiVersion", "kind", "field", "key"],
);

const managedBook = struct(
  "The labels and annotations that are managed in one namespace, so that they can be removed once they no longer are.",
  { namespace: text("The namespace."), keys: list("The keys.", managedKey) },
  ["namespace", "keys"],
);

export const ledgerSpec = struct("Exactly one of the fields is set.", {
  quota: quotaBook,
  host: hostBook,
  managed: managedBook,
  objects: struct(
    "The objects that are kept in one namespace, so that they can be deleted once they no longer are.",
    {
      namespace: text("The namespace."),
      items: list(
        "The objects.",
        struct(
          "One object.",
          { apiVersion: text("Its API version."), kind: text("Its kind."), name: text("Its name.") },
          ["apiVersion", "kind", "name"],
        ),
      ),
    },
    ["namespace", "items"],
  ),
});

export type LedgerSpec = Infer<typeof ledgerSpec>;
export type QuotaLedger = Infer<typeof quotaBook>;
export type QuotaClaim = QuotaLedger["claims"][number];
export type QuotaAttempt = Infer<typeof quotaAttempt>;
export type HostClaim = Infer<typeof hostBook>["claims"][number];
export type ManagedKey = Infer<typeof managedKey>;
