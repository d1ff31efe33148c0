import { builtInResources, isDnsLabel, isDnsSubdomain, isRecord, kindOf, type KubeObject } from "@pratique/core";
import { BINDING_PREFIX, OWNER_PROMOTION_LABEL } from "../names.js";
import { render } from "../templates.js";
import {
  choice,
  type Infer,
  integer,
  list,
  map,
  nonEmpty,
  type Place,
  refine,
  scalar,
  type Shape,
  struct,
  text,
} from "./shape.js";
import { checkQuantity, checkSelector, quantityText, selectorFields, templated } from "./values.js";

const anyText = templated(text(""));

function checkTemplates(value: unknown, place: Place): void {
  if (typeof value === "string") anyText.read(value, place);
  else if (Array.isArray(value)) value.forEach((item, i) => checkTemplates(item, place.item(i)));
  else if (isRecord(value)) for (const [name, child] of Object.entries(value)) checkTemplates(child, place.field(name));
}

const selector = (description: string): Shape<object> =>
  refine(struct(description, selectorFields), (value, place) => {
    checkTemplates(value, place);
    checkSelector(render(value, () => "text") as typeof value, place);
  });

const peers = list(
  "Any one of them suffices. None stands for all.",
  struct("Pods, namespaces or addresses.", {
    podSelector: selector("Pods, by their labels."),
    namespaceSelector: selector("Namespaces, by their labels."),
    ipBlock: struct(
      "A range of addresses.",
      { cidr: templated(text("A CIDR.")), except: list("Ranges that are left out.", templated(text("A CIDR."))) },
      ["cidr"],
    ),
  }),
);

const ports = list(
  "Any one of them suffices. None stands for all.",
  struct("A port, or a range of them.", {
    protocol: choice("By default TCP.", ["TCP", "UDP", "SCTP"]),
    port: scalar<string | number>(quantityText("A port's number or name.").openApi, (value) =>
      typeof value === "string" || Number.isInteger(value) ? undefined : "must be a port's number or name",
    ),
    endPort: integer("The last port of the range.", 1, 65_535),
  }),
);

export const networkPolicies = struct("NetworkPolicies that are kept in each of the Tenant's namespaces.", {
  items: list(
    "Each becomes the NetworkPolicy pratique-TENANT-INDEX. Its strings may hold templates.",
    struct("The spec of a NetworkPolicy.", {
      podSelector: selector("The Pods that it applies to. By default all."),
      policyTypes: list("The directions that it closes.", choice("A direction.", ["Ingress", "Egress"])),
      ingress: list("What may come in.", struct("Sources and ports.", { from: peers, ports })),
      egress: list("What may go out.", struct("Destinations and ports.", { to: peers, ports })),
    }),
  ),
});

const amounts = (description: string): Shape<object> =>
  map(description, templated(quantityText("An amount."), checkQuantity));

export const limitRanges = struct("LimitRanges that are kept in each of the Tenant's namespaces.", {
  items: list(
    "Each becomes the LimitRange pratique-TENANT-INDEX. Its strings may hold templates.",
    struct(
      "The spec of a LimitRange.",
      {
        limits: list(
          "The limits, for each type of object.",
          struct(
            "The limits for one type.",
            {
              type: text("Container, Pod or PersistentVolumeClaim."),
              min: amounts("The least that may be requested."),
              max: amounts("The highest limit."),
              default: amounts("The limit of a container that states none."),
              defaultRequest: amounts("The request of a container that states none."),
              maxLimitRequestRatio: amounts("The highest ratio of limit to request."),
            },
            ["type"],
          ),
        ),
      },
      ["limits"],
    ),
  ),
});

const METADATA = ["name", "labels", "annotations"];

function checkObject(object: KubeObject, place: Place): void {
  const required = refine(nonEmpty(text("")), (value, at) => {
    if (value.includes("{{")) at.error("takes no template");
  });
  const { apiVersion, kind, metadata } = object;
  for (const [field, value] of Object.entries({ apiVersion, kind, "metadata.name": metadata?.name })) {
    if (value == null) place.field(field).error("is required");
    else required.read(value, place.field(field));
  }
  for (const [field, value] of Object.entries(isRecord(metadata) ? metadata : {})) {
    const at = place.field(`metadata.${field}`);
    if (value == null || field === "name") continue;
    if (METADATA.includes(field)) map("", text("")).read(value, at);
    else at.error(`cannot be set; the fields here are ${METADATA.join(", ")}`);
  }
  checkTemplates(object, place);
}

function checkKeepable(object: KubeObject, place: Place): void {
  const { group, kind } = kindOf(object);
  const { name = "", labels } = object.metadata ?? {};
  if (builtInResources.some((one) => one.group === group && one.kind === kind && !one.namespaced))
    place.field("kind").error(`"${kind}" is cluster-scoped, so no namespace can hold it`);
  if (name.startsWith(BINDING_PREFIX))
    place
      .field("metadata.name")
      .error(`must not start with "${BINDING_PREFIX}", which is for the owners' RoleBindings`);
  // The controller has an administrator's rights, which a rule must not be able to borrow.
  if (labels?.[OWNER_PROMOTION_LABEL] !== undefined)
    place
      .field("metadata.labels")
      .item(OWNER_PROMOTION_LABEL)
      .error("cannot be set; name the account under spec.owners");
}

export const objects = list(
  "Objects that are kept in each namespace that the rule selects. Their strings may hold templates.",
  refine(
    refine(
      scalar<KubeObject>(
        {
          type: "object",
          description: "A whole object of a namespaced kind, with a name and no namespace.",
          "x-kubernetes-preserve-unknown-fields": true,
        },
        (value) => (isRecord(value) ? undefined : "must be an object"),
      ),
      checkObject,
    ),
    checkKeepable,
  ),
);

const name = (description: string, isValid: (value: string) => boolean): Shape<string> =>
  refine(text(description), (value, place) => {
    if (!isValid(value)) place.error(`"${value}" is not a valid name`);
  });

const copy = struct(
  "The object to copy. Each copy has its name.",
  {
    kind: choice("Its kind.", ["Secret", "ConfigMap"]),
    namespace: name("Its namespace.", isDnsLabel),
    name: name("Its name.", isDnsSubdomain),
  },
  ["kind", "namespace", "name"],
);

export const copies = list("Secrets and ConfigMaps that are copied to each namespace that the rule selects.", copy);

export type CopySpec = Infer<typeof copy>;
