import type { k8s } from "@pratique/core";
import { cidr, parseCidr } from "./addresses.js";
import { portNumber, portNumberOrName, protocol } from "./formats.js";
import { all, each, type Family, fields, maxItems, must, oneOf, required } from "./rules.js";
import { labelSelector } from "./selectors.js";

const ports = each(
  fields<k8s.NetworkPolicyPort>({ protocol, port: portNumberOrName, endPort: portNumber }, ({ port, endPort }, at) => {
    if (endPort === undefined) return;
    if (typeof port !== "number") at.child("endPort").error("can be set only when port is a number");
    else if (endPort < port) at.child("endPort").error(`must be at least port (${port})`);
  }),
);

const ipBlock = fields<k8s.IPBlock>({ cidr: required(cidr), except: each(cidr) }, (block, at) => {
  const whole = parseCidr(block.cidr ?? "");
  block.except?.forEach((text, i) => {
    const part = parseCidr(text);
    if (!whole || !part || whole.address.isMapped || part.address.isMapped) return;
    if (!whole.containsCidr(part) || part.prefixLength === whole.prefixLength)
      at.child("except").item(i).error(`must be a smaller range inside ${whole.toString()}`);
  });
});

const peers = each(
  fields<k8s.NetworkPolicyPeer>(
    { podSelector: labelSelector, namespaceSelector: labelSelector, ipBlock },
    must((peer) => Object.keys(peer).length > 0, "needs a podSelector, a namespaceSelector or an ipBlock"),
    must(
      (peer) => !peer.ipBlock || Object.keys(peer).length === 1,
      "cannot have a selector beside ipBlock: make them two items",
    ),
  ),
);

export const kinds: Family = {
  NetworkPolicy: {
    object: fields<k8s.NetworkPolicy>({
      spec: fields<k8s.NetworkPolicySpec>({
        podSelector: labelSelector,
        ingress: each(fields<k8s.NetworkPolicyIngressRule>({ ports, from: peers })),
        egress: each(fields<k8s.NetworkPolicyEgressRule>({ ports, to: peers })),
        policyTypes: all(maxItems(2), each(oneOf("Ingress", "Egress"))),
      }),
    }),
  },
};
