import type { k8s } from "@pratique/core";
import { type Rule, writesOf } from "../rule.js";

const SERVICES = writesOf("", "services");
const SNIPPET = /^nginx\.(ingress\.kubernetes\.io|org)\/[a-z-]*snippets?$/;

export const noExternalIps: Rule<k8s.Service> = {
  name: "no-external-ips",
  action: "deny",
  severity: "high",
  reason: "A Service with externalIPs can intercept the cluster's traffic to any address (CVE-2020-8554).",
  match: SERVICES,
  check: ({ spec }) =>
    (spec?.externalIPs ?? []).map((address, index) => ({
      field: `spec.externalIPs[${index}]`,
      message: `the Service claims the address ${address}; remove externalIPs, and use a LoadBalancer or an Ingress`,
    })),
};

export const noNodePorts: Rule<k8s.Service> = {
  name: "no-node-ports",
  action: "warn",
  severity: "low",
  reason: "A NodePort Service opens a port on every node, which is easy to expose by accident.",
  match: SERVICES,
  check: ({ spec }) =>
    spec?.type === "NodePort"
      ? [{ field: "spec.type", message: "the Service listens on every node; use the type ClusterIP or LoadBalancer" }]
      : [],
};

export const noIngressSnippets: Rule<k8s.Ingress> = {
  name: "no-ingress-snippets",
  action: "deny",
  severity: "high",
  reason: "A snippet runs in the ingress controller, which can read every TLS Secret (CVE-2021-25742).",
  match: writesOf("networking.k8s.io", "ingresses"),
  check: (ingress) =>
    snippetsOf(ingress).map(([key]) => ({
      field: `metadata.annotations[${key}]`,
      message: `${key} puts raw configuration into NGINX; remove it, and use the controller's other annotations`,
    })),
  // The message is the same for any snippet, and a changed one is new code.
  judgesAfresh: (ingress, stored) =>
    snippetsOf(ingress).some(([key, text]) => stored.metadata?.annotations?.[key] !== text),
};

function snippetsOf({ metadata }: k8s.Ingress): [key: string, text: string][] {
  return Object.entries(metadata?.annotations ?? {}).filter(([key, text]) => text && SNIPPET.test(key));
}
