import { formatFaults } from "@pratique/cel";
import { checkKindName, checkMetadata, type NameRule, subdomainName } from "../resource/metadata.js";
import { invalid, required, unsupported, type Violation } from "../violations.js";
import type { Definition } from "./read.js";

const APPROVAL = "api-approved.kubernetes.io";

export function checkDnsLabel(name: string, path: string): Violation[] {
  const faults = formatFaults("dns1035Label", name).join(",");
  return faults ? [invalid(path, name, faults)] : [];
}

export function checkChoice(value: string, path: string, choices: string[]): Violation[] {
  if (value === "") return [required(path)];
  return choices.includes(value) ? [] : [unsupported(path, value, choices)];
}

/** The CRD's metadata, group, scope and names. */
export function* checkNames({ metadata, spec }: Definition): Generator<Violation> {
  const { group, scope, names } = spec;
  const nameRule: NameRule = (name, isPrefix) => [
    ...subdomainName(name, isPrefix),
    ...(name === `${names.plural}.${group}` ? [] : ['must be spec.names.plural+"."+spec.group']),
  ];
  yield* checkMetadata({ ...metadata, namespace: undefined, generation: undefined }, "metadata", nameRule);

  const groupFaults = formatFaults("dns1123Subdomain", group).join(",");
  if (group === "") yield required("spec.group");
  else if (groupFaults) yield invalid("spec.group", group, groupFaults);
  else if (!group.includes(".")) yield invalid("spec.group", group, "should be a domain with at least one dot");
  if (/(^|\.)(k8s|kubernetes)\.io$/.test(group)) yield* checkApproval(metadata.annotations?.[APPROVAL]);
  yield* checkChoice(scope, "spec.scope", ["Cluster", "Namespaced"]);

  for (const field of ["plural", "singular", "kind", "listKind"] as const) {
    const [name, path] = [names[field], `spec.names.${field}`];
    if (!name) yield required(path);
    else yield* field === "kind" || field === "listKind" ? checkKindName(name, path) : checkDnsLabel(name, path);
  }
  if (names.kind && names.kind === names.listKind) {
    yield invalid("spec.names.listKind", names.listKind, "kind and listKind may not be the same");
  }
  for (const field of ["shortNames", "categories"] as const) {
    for (const [i, name] of (names[field] ?? []).entries()) yield* checkDnsLabel(name, `spec.names.${field}[${i}]`);
  }
}

function isAbsoluteUrl(text: string): boolean {
  return /^[a-z][a-z\d+.-]*:\/\/[^/?]/i.test(text) && formatFaults("uri", text).length === 0;
}

function* checkApproval(approval: string | undefined): Generator<Violation> {
  const path = `metadata.annotations[${APPROVAL}]`;
  const demand = `protected groups must have approval annotation "${APPROVAL}"`;
  const see = "see https://github.com/kubernetes/enhancements/pull/1111";
  if (!approval) yield required(path, `${demand}, ${see}`);
  else if (!approval.startsWith("unapproved") && !isAbsoluteUrl(approval)) {
    yield invalid(path, approval, `${demand} with either a URL or a reason starting with "unapproved", ${see}`);
  }
}
