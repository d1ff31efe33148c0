import { getOwn, type KubeObject, type PolicyMetadata, SEVERITIES } from "@pratique/core";

/** What a policy says of itself for reports, in the annotations that Kyverno's library uses. */
export function readPolicyMetadata({ metadata }: KubeObject): PolicyMetadata {
  const read = (name: string): string | undefined =>
    getOwn(metadata?.annotations, `policies.kyverno.io/${name}`)?.trim() || undefined;
  const severity = SEVERITIES.find((known) => known === read("severity")?.toLowerCase());
  const scored = read("scored") === "false" ? false : undefined;
  return { severity, category: read("category"), description: read("description"), scored };
}
