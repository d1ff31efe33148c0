import type { k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { parseAddress, routableAddress } from "./addresses.js";
import { dnsLabel, dnsSubdomain, format, labelValue, portNumber, protocol, qualifiedName } from "./formats.js";
import {
  all,
  each,
  type Family,
  fields,
  immutable,
  maxItems,
  must,
  onParent,
  required,
  requiredOneOf,
  type Rule,
  uniqueBy,
  uniqueNames,
  unlessEmpty,
  warning,
} from "./rules.js";
import { namedIfSeveral } from "./services.js";

const addresses = each(
  fields<k8s.EndpointAddress>({ ip: required(routableAddress), hostname: dnsLabel, nodeName: dnsSubdomain }),
);

const subset = fields<k8s.EndpointSubset>(
  {
    addresses,
    notReadyAddresses: addresses,
    ports: all(
      each(fields<k8s.EndpointPort>({ name: dnsLabel, port: portNumber, protocol, appProtocol: qualifiedName })),
      namedIfSeveral,
    ),
  },
  must((given) => given.addresses ?? given.notReadyAddresses, "needs addresses or notReadyAddresses"),
);

const addressOfFamily = (family: 4 | 6): Rule<string> =>
  all(
    routableAddress,
    onParent(format((text) => (parseAddress(text)?.family ?? family) === family, `IPv${family}, as addressType says`)),
  );

const ADDRESS_RULES = new Map([
  ["IPv4", addressOfFamily(4)],
  ["IPv6", addressOfFamily(6)],
  [
    "FQDN",
    all<string>(format(/\.[^.]/, "a domain name with at least two parts"), (name, at) =>
      name
        .replace(/\.$/, "")
        .split(".")
        .forEach((part) => dnsLabel(part, at)),
    ),
  ],
]);

const addressesOfType: Rule<Sparse<k8s.EndpointSlice>> = ({ addressType = "", endpoints }, at) => {
  const rule = ADDRESS_RULES.get(addressType);
  if (rule && endpoints) each(fields<k8s.Endpoint>({ addresses: each(rule) }))(endpoints, at.child("endpoints"));
  if (addressType === "FQDN")
    at.child("addressType").warn("FQDN is deprecated, and no part of Kubernetes uses such addresses");
};

const hints = (name: Rule<string>): Rule<readonly { name?: string }[]> =>
  all(maxItems(8), each(fields<k8s.ForZone>({ name })), uniqueNames);

const endpointSlice = fields<k8s.EndpointSlice>(
  {
    addressType: requiredOneOf(...ADDRESS_RULES.keys()),
    endpoints: all(
      maxItems(1000),
      each(
        fields<k8s.Endpoint>({
          addresses: required(maxItems(100)),
          hostname: dnsLabel,
          nodeName: dnsSubdomain,
          hints: fields<k8s.EndpointHints>({ forZones: hints(labelValue), forNodes: hints(dnsSubdomain) }),
        }),
      ),
    ),
    ports: all(
      maxItems(20_000),
      each(fields<k8s.DiscoveryEndpointPort>({ name: unlessEmpty(dnsLabel), protocol, appProtocol: qualifiedName })),
      uniqueBy(({ name }) => name || "no name", "name"),
    ),
  },
  addressesOfType,
);

export const kinds: Family = {
  Endpoints: {
    object: fields<k8s.Endpoints>({ subsets: each(subset) }, (object, at) =>
      warning("Endpoints is deprecated: use an EndpointSlice of discovery.k8s.io/v1")(object, at.child("kind")),
    ),
  },
  EndpointSlice: { object: endpointSlice, update: immutable("addressType") },
};
