import { builtInKinds, type ClusterIndex, type ClusterView, type k8s, listOf, recordOf } from "@pratique/core";
import type { Deny } from "../findings.js";
import type { Allocator } from "./service.js";

const [FIRST_NODE_PORT, NODE_PORTS] = [30_000, 2768];

/** What a Service holds that no other may, and where. It is read leniently, since the cluster's files may hold anything. */
function claimsOf({ spec }: k8s.Service): { value: string; field: string }[] {
  const { clusterIP, clusterIPs = [clusterIP], ports, healthCheckNodePort } = recordOf(spec);
  return [
    ...listOf(clusterIPs).map((value, i) => ({ value, field: `spec.clusterIPs[${i}]` })),
    ...listOf(ports).map((port, i) => ({ value: recordOf(port).nodePort, field: `spec.ports[${i}].nodePort` })),
    { value: healthCheckNodePort, field: "spec.healthCheckNodePort" },
  ].flatMap(({ value, field }) =>
    typeof value === "number" || (typeof value === "string" && /[.:]/.test(value))
      ? { value: String(value), field }
      : [],
  );
}

const SERVICES_BY_CLAIM: ClusterIndex = {
  kind: builtInKinds.Service,
  keys: (service) => [...new Set(claimsOf(service).map(({ value }) => value))],
};

const nameOf = ({ metadata }: k8s.Service): string => `${metadata?.namespace ?? ""}/${metadata?.name ?? ""}`;

/** The addresses and node ports of a cluster's Services. Those that it makes up are the same in each run, and block nobody. */
export class ServiceRanges {
  readonly #madeUp = new Set<string>();
  #addresses = 0;
  #ports = 0;

  constructor(
    private readonly cluster: ClusterView,
    private readonly notice: (message: string) => void,
  ) {}

  allocatorFor(service: k8s.Service): Allocator {
    const own = new Set(claimsOf(service).map(({ value }) => value));
    const take = <T extends string | number>(next: () => T): T => {
      let value = next();
      for (let tries = own.size; tries > 0 && own.has(String(value)); tries--) value = next();
      this.#madeUp.add(`${nameOf(service)} ${value}`);
      return value;
    };
    return {
      clusterIP: (family) =>
        take(() => {
          // The API server leaves the start of the range to those who choose an address.
          const n = 257 + this.#addresses++;
          if (family === "IPv6") return `fd00:10:96::${(1 + (n >> 16)).toString(16)}:${(n & 0xffff).toString(16)}`;
          return `10.${96 + (n >> 16)}.${(n >> 8) & 255}.${n & 255}`;
        }),
      nodePort: () => take(() => FIRST_NODE_PORT + NODE_PORTS - 1 - (this.#ports++ % NODE_PORTS)),
    };
  }

  /** Denies each address and node port that a Service newly asks for, and another holds. */
  async check(service: k8s.Service, old: k8s.Service | null | undefined, deny: Deny): Promise<void> {
    const held = new Set(claimsOf(old ?? {}).map(({ value }) => value));
    const isChosen = (holder: k8s.Service, value: string): boolean => !this.#madeUp.has(`${nameOf(holder)} ${value}`);
    for (const { value, field } of claimsOf(service)) {
      if (held.has(value) || !isChosen(service, value)) continue;
      // A cluster can widen the range, and not even a dry run tells.
      if (Number(value) < FIRST_NODE_PORT || Number(value) >= FIRST_NODE_PORT + NODE_PORTS)
        this.notice(
          `the Service ${nameOf(service)} asks for node port ${value}; by default a cluster allows only 30000-32767`,
        );
      const holder = (await this.cluster.lookup(SERVICES_BY_CLAIM, value)).find((one) => isChosen(one, value));
      if (holder) deny(`${value} is already allocated, to the Service ${nameOf(holder)}`, field);
    }
  }
}
