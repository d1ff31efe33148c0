import { type DocumentFormat, isCustomResourceDefinition, type KubeObject } from "@pratique/core";
import type { TenantSettings } from "@pratique/tenant-rules";

export interface FormatOptions {
  /** The API server whose CEL policies and CRDs get. By default 1.34. */
  kubernetesVersion?: string;
  /** For a scan, in which Kyverno's policies follow `evaluation.background`. */
  background?: boolean;
  /** A connected server also scans in the background, and keeps policy reports. */
  reports?: boolean;
  /** For a `kyverno-test.yaml`: the namespaces that it gives. */
  kyvernoTest?: { namespaces: readonly string[] };
  tenants?: TenantSettings;
}

/** The kinds of policy document that Pratique loads and lints, in the order in which their plugins run. */
export function documentFormats(options: FormatOptions = {}): DocumentFormat[] {
  return [
    onDemand(isCustomResourceDefinition, async () => (await import("@pratique/schema")).customResourceFormat(options)),
    onDemand(isCelPolicy, async () => (await import("@pratique/cel-policy")).celPolicyFormat(options)),
    onDemand(isKyvernoDocument, async () => (await import("@pratique/kyverno")).kyvernoFormat(options)),
    onDemand(isTenant, async () =>
      (await import("@pratique/tenant-rules")).tenantFormat({ readsCapsuleLabel: true, ...options.tenants }),
    ),
    onDemand(isException, async () => (await import("@pratique/exceptions")).exceptionFormat(options)),
  ];
}

function isCelPolicy({ apiVersion = "", kind = "" }: KubeObject): boolean {
  return (
    apiVersion.startsWith("admissionregistration.k8s.io/") && /^(Validat|Mutat)ingAdmissionPolicy(Binding)?$/.test(kind)
  );
}

/** Those that cannot be run are among them, so that they are refused with advice. */
function isKyvernoDocument({ apiVersion = "" }: KubeObject): boolean {
  return /^(policies\.)?kyverno\.io\//.test(apiVersion);
}

/** A Tenant or a TenantOwner. */
export function isTenant({ apiVersion = "", kind }: KubeObject): boolean {
  return (kind === "Tenant" || kind === "TenantOwner") && /^(pratique\.dev|capsule\.clastix\.io)\//.test(apiVersion);
}

export function isException({ apiVersion = "", kind }: KubeObject): boolean {
  return kind === "PolicyException" && apiVersion.startsWith("pratique.dev/");
}

/** Imports a format's package only when there is a document for it, so that start-up stays cheap. */
function onDemand(accepts: DocumentFormat["accepts"], load: () => Promise<DocumentFormat>): DocumentFormat {
  return {
    accepts,
    compile: async (documents, context) => (documents.length > 0 ? (await load()).compile(documents, context) : []),
    lint: async (document) => (await load()).lint(document),
  };
}
