import { getOwn, type k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { parseAddress } from "./addresses.js";
import {
  dnsLabel,
  dnsSubdomain,
  domainPrefixedPath,
  format,
  maxBytes,
  pathSegment,
  portName,
  portNumber,
  rfc1035Label,
} from "./formats.js";
import {
  all,
  each,
  exactlyOne,
  type Family,
  fields,
  immutable,
  must,
  onCreate,
  ratcheting,
  required,
  requiredOneOf,
  type Rule,
} from "./rules.js";

const CLASS_ANNOTATION = "kubernetes.io/ingress.class";

const hostPattern: Rule<string> = (host, at) => {
  if (host.replace(/^\*\./, "").includes("*"))
    at.error('can have "*" only as its whole first part, as in "*.example.com"');
  else dnsSubdomain(host.replace(/^\*\./, "a."), at);
};

const reference = { apiGroup: dnsSubdomain, kind: required(pathSegment), name: required(pathSegment) };

const backend = fields<k8s.IngressBackend>(
  {
    resource: fields<k8s.TypedLocalObjectReference>(reference),
    service: fields<k8s.IngressServiceBackend>(
      { name: required(rfc1035Label), port: fields<k8s.ServiceBackendPort>({ name: portName, number: portNumber }) },
      ({ port = {} }, at) => {
        if (Object.keys(port).length !== 1) at.parent.error("needs either service.port.name or service.port.number");
      },
    ),
  },
  exactlyOne(["service", "resource"]),
);

const plainPath = format(
  /^(?!.*(\/\.{0,2}\/|%2[fF]|\/\.\.?$))\//s,
  'a path that starts with "/", without "//", "/./", "/../" or "%2f"',
);

const path = fields<k8s.HTTPIngressPath>(
  { pathType: requiredOneOf("Prefix", "Exact", "ImplementationSpecific"), backend },
  ({ pathType, path = "" }, at) => {
    if (pathType === "Prefix" || pathType === "Exact") plainPath(path, at.child("path"));
    else if (path) format(/^\//, 'a path that starts with "/"')(path, at.child("path"));
  },
);

const ingressSpec = fields<k8s.IngressSpec>(
  {
    ingressClassName: dnsSubdomain,
    defaultBackend: backend,
    rules: each(
      fields<k8s.IngressRule>({
        host: all(
          hostPattern,
          format((host) => !parseAddress(host), "a DNS name, not an IP address"),
        ),
        http: ratcheting(fields<k8s.HTTPIngressRuleValue>({ paths: required(each(path)) })),
      }),
    ),
    tls: each(fields<k8s.IngressTLS>({ hosts: each(hostPattern), secretName: ratcheting(dnsSubdomain) })),
  },
  must(({ rules, defaultBackend }) => rules ?? defaultBackend, "needs rules or a defaultBackend"),
);

const classAnnotation: Rule<Sparse<k8s.Ingress>> = ({ metadata, spec }, at) => {
  const annotated = getOwn(metadata?.annotations, CLASS_ANNOTATION);
  if (annotated === undefined) return;
  if (spec?.ingressClassName === undefined)
    at.child("metadata.annotations").item(CLASS_ANNOTATION).warn("is deprecated: use spec.ingressClassName");
  else if (spec.ingressClassName !== annotated)
    at.child(`annotations.${CLASS_ANNOTATION}`).error("differs from spec.ingressClassName: remove the annotation");
};

const ingressClassSpec = fields<k8s.IngressClassSpec>({
  controller: required(all(domainPrefixedPath, maxBytes(250))),
  parameters: fields<k8s.IngressClassParametersReference>(
    { ...reference, scope: requiredOneOf("Cluster", "Namespace"), namespace: dnsLabel },
    must(
      ({ scope, namespace }) => (scope === "Namespace") === (namespace !== undefined),
      "must be set when scope is Namespace, and only then",
      "namespace",
    ),
  ),
});

export const kinds: Family = {
  Ingress: { object: fields<k8s.Ingress>({ spec: ingressSpec }, onCreate(classAnnotation)) },
  IngressClass: { object: fields<k8s.IngressClass>({ spec: ingressClassSpec }), update: immutable("spec.controller") },
};
