import type { k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import type { FieldPath } from "../field-path.js";
import { quote, type Rule } from "../rules.js";
import type { Container, PodSpec } from "./containers.js";

type Port = Sparse<k8s.ContainerPort>;

/** For each container, its ports and their places. */
function portsOf(containers: Container[] | null | undefined, at: FieldPath): [Port, FieldPath][][] {
  return (containers ?? []).map(
    ({ ports }, i) => ports?.map((port, j) => [port, at.item(i).child("ports").item(j)]) ?? [],
  );
}

function checkHostPorts(ports: [Port, FieldPath][]): void {
  const taken = new Set<string>();
  for (const [{ hostPort, hostIP = "", protocol = "" }, at] of ports) {
    if (!hostPort) continue;
    const key = `${hostIP} ${hostPort}/${protocol}`;
    if (taken.has(key)) at.child("hostPort").error(`${key.trim()} is used more than once`);
    taken.add(key);
  }
}

function warnOfRepeats(ports: [Port, FieldPath][]): void {
  const numbers = new Map<string, Set<string>>();
  const names = new Set<string>();
  for (const [{ containerPort = 0, protocol = "", hostIP = "", hostPort = 0, name }, at] of ports) {
    const number = `${containerPort}/${protocol}`;
    const bindings = numbers.get(number) ?? new Set();
    const binding = `${hostIP} ${hostPort}`;
    if (hostIP && !hostPort) at.warn("hostIP has no effect without hostPort");
    const overlaps =
      hostPort === 0
        ? bindings.size > 0
        : bindings.has(binding) || bindings.has(" 0") || bindings.has(hostIP ? ` ${hostPort}` : `any ${hostPort}`);
    if (overlaps) at.warn(`${number} is listed earlier too: remove one`);
    numbers.set(number, bindings.add(binding).add(`any ${hostPort}`));
    if (name && names.has(name))
      at.warn(`an earlier port is named ${quote(name)} too, and Services will pick that one`);
    names.add(name ?? "");
  }
}

/** Most Pods use no host port, and repeat no number or name. Finding that out takes no paths. */
function arePlain(containers: Container[]): boolean {
  const seen = new Set<unknown>();
  for (const { ports } of containers) {
    for (const { containerPort, name, hostIP, hostPort } of ports ?? []) {
      if (hostIP || hostPort || seen.has(containerPort) || seen.has(name)) return false;
      seen.add(containerPort);
      if (name) seen.add(name);
    }
  }
  return true;
}

/** The rules that compare the ports of a Pod's containers. */
export const podPorts: Rule<PodSpec> = ({ containers, initContainers, hostNetwork }, at) => {
  if (arePlain(initContainers ? [...initContainers, ...(containers ?? [])] : (containers ?? []))) return;
  const ports = portsOf(containers, at.child("containers")).flat();
  const initPorts = portsOf(initContainers, at.child("initContainers"));
  checkHostPorts(ports);
  // Init containers run one at a time, so they can share a host port.
  initPorts.forEach(checkHostPorts);
  warnOfRepeats([...initPorts.flat(), ...ports]);
  for (const [{ hostPort, containerPort }, place] of hostNetwork ? ports : []) {
    if (hostPort && hostPort !== containerPort)
      place.child("hostPort").error("must equal containerPort when hostNetwork is true");
  }
};
