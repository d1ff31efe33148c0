import { METADATA_FIELDS } from "./metadata.js";
import { choice, type Infer, list, map, type Shape, struct, text } from "./shape.js";

const amounts = (description: string): Shape<Record<string, string>> => map(description, text("A quantity."));
const paths = (description: string): Shape<string[]> => list(description, text("A path."));

const attemptFields = {
  ticket: text("Unique to one admission."),
  uid: text("The object's uid."),
  base: text("For an update, the resourceVersion that it replaces."),
};

const holderFields = { namespace: text("The object's namespace."), name: text("The object's name.") };

const quotaBook = struct(
  "What is used and reserved of one quota.",
  {
    tenant: text("The Tenant's name."),
    name: text("The quota's name."),
    scopes: text("A digest of the scopes that used was counted under."),
    namespaces: list("The namespaces that used was counted in.", text("A namespace's name.")),
    used: amounts("What the stored objects use. A name that could not be counted is absent."),
    claims: list(
      "The objects that have writes under way.",
      struct(
        "One object. It holds the largest of its attempts, less what is counted.",
        {
          resource: text("Such as pods or deployments.apps."),
          ...holderFields,
          counted: amounts("The part of used that is this object's."),
          attempts: list(
            "Writes that were admitted and have not been seen to end.",
            struct("One write.", { ...attemptFields, amounts: amounts("What the object would use.") }, [
              "ticket",
              "uid",
              "amounts",
            ]),
          ),
        },
        ["resource", "namespace", "name", "counted", "attempts"],
      ),
    ),
  },
  ["tenant", "name", "scopes", "namespaces", "used", "claims"],
);

const hostBook = struct(
  "The Ingresses that have, or are about to have, paths on one host.",
  {
    name: text("The host."),
    claims: list(
      "One for each Ingress.",
      struct(
        "One Ingress.",
        {
          ...holderFields,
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
});

export type LedgerSpec = Infer<typeof ledgerSpec>;
export type QuotaLedger = Infer<typeof quotaBook>;
export type QuotaClaim = QuotaLedger["claims"][number];
export type HostClaim = Infer<typeof hostBook>["claims"][number];
export type ManagedKey = Infer<typeof managedKey>;
