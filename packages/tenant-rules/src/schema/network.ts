import { parseRange } from "../addresses.js";
import { regexProblem } from "../patterns.js";
import { choice, flag, type Infer, integer, list, nonEmpty, refine, struct, text } from "./shape.js";
import { checkSelector, matcher, selectorFields, templated } from "./values.js";

const cidr = templated(text("A CIDR, or one address."), (value, place) => {
  if (!parseRange(value)) place.error(`"${value}" is neither a CIDR, such as 10.0.0.0/8, nor an IP address`);
});

const portRange = refine(
  struct(
    "A range of ports, with both of its ends.",
    { from: integer("The first port.", 1, 65_535), to: integer("The last port.", 1, 65_535) },
    ["from", "to"],
  ),
  ({ from, to }, place) => {
    if (from > to) place.error(`from (${from}) must not be above to (${to})`);
  },
);

export const services = struct("Rules for Services.", {
  types: list("Types of Service.", choice("A type.", ["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"])),
  loadBalancers: struct("Rules for Services of type LoadBalancer.", {
    cidrs: list("Ranges for loadBalancerIP and loadBalancerSourceRanges, of which one must then be given.", cidr),
  }),
  externalIPs: struct("Rules for spec.externalIPs.", {
    cidrs: list("Ranges of addresses. In a deny rule, none stands for every address.", cidr),
  }),
  externalNames: struct("Rules for Services of type ExternalName.", {
    hostnames: list("Values of spec.externalName.", matcher),
  }),
  nodePorts: struct("Rules for Services of type NodePort or LoadBalancer.", {
    ports: list("Ranges of node ports.", portRange),
  }),
});

const ingressType = choice("A kind, in any version of its API.", [
  "Ingress",
  "Route",
  "Gateway",
  "ListenerSet",
  "HTTPRoute",
  "GRPCRoute",
  "TLSRoute",
]);

export const ingress = refine(
  struct("Rules for the hostnames of Ingresses, Routes and the Gateway API's kinds.", {
    types: nonEmpty(list("The kinds whose hostnames are judged.", ingressType)),
    hostnames: nonEmpty(list("Hostnames. A wildcard hostname is matched as plain text.", matcher)),
  }),
  ({ types, hostnames }, place) => {
    if (types && !hostnames) place.field("hostnames").error("is required with types");
    if (hostnames && !types) place.field("types").error("is required with hostnames");
  },
);

const allowedFields = {
  allowed: list("Names that pass.", text("A name.")),
  allowedRegex: refine(text("Names pass if this RE2 expression finds a match. It is not anchored."), (exp, place) =>
    place.error(regexProblem(exp)),
  ),
};

export const ingressOptions = struct("What every Ingress of the Tenant must meet, beside the rules.", {
  allowedClasses: refine(
    struct("The classes that an Ingress may name. The selector is for the labels of IngressClasses.", {
      ...allowedFields,
      ...selectorFields,
      default: text("The class of an Ingress that names none, or names the cluster's default."),
    }),
    checkSelector,
  ),
  allowedHostnames: struct("The hosts that an Ingress may have, in its rules and its TLS entries.", allowedFields),
  allowWildcardHostnames: flag("Whether a host may start with *. By default it may not."),
  hostnameCollisionScope: choice(
    "Where no two Ingresses or Gateway API routes may have the same host and path. Cluster is the namespaces of all Tenants. By default Disabled.",
    ["Disabled", "Namespace", "Tenant", "Cluster"],
  ),
});

export type IngressType = Infer<typeof ingressType>;
export type IngressOptions = Infer<typeof ingressOptions>;
export type CollisionScope = NonNullable<IngressOptions["hostnameCollisionScope"]>;
