import type { ScalarShape } from "@pratique/schema";

const words = (text: string): string[] => text.split(" ");

const TEXTS = [
  ...["", " ", "a b", " a", "a".repeat(16), "a".repeat(53), "a".repeat(64), "a".repeat(254), "ü"],
  ...words(
    "a web Web 1 80 -1 1a a- -a a_b a.b a.b.c a.b. a--b a/b a/b/c example.com/a /a /a/ /a//b ../a a/../b ..a . .. * *.a.b",
  ),
  ...words(
    "a:b a=b a%b 50% 101% 0% None true 192.0.2.9 192.0.02.9 127.0.0.1 0.0.0.0 169.254.1.1 2001:db8::1 2001:DB8:0::1",
  ),
  ...words(
    "10.0.0.0/8 10.1.2.3/16 2001:db8::/32 ::ffff:192.0.2.9 https://example.com/a http://example.com beta.kubernetes.io/os",
  ),
];

const NUMBERS = [
  -1,
  0,
  0,
  1,
  1,
  2,
  3,
  31,
  53,
  80,
  101,
  256,
  512,
  601,
  3601,
  30_080,
  65_535,
  65_536,
  100_001,
  2 ** 31 - 1,
];

const QUANTITIES = words("0 -1 1 2 3 100m 1500m 1m 1Mi 3Mi 4Mi 1Gi 2Gi 1.5 1k 1e3 1GB");

export const RESOURCE_NAMES = words(
  "cpu memory storage ephemeral-storage pods gpu example.com/gpu kubernetes.io/a hugepages-2Mi hugepages-a requests.cpu limits.memory requests.storage requests.example.com/gpu limits.storage secrets a/b/c",
);

/** Keys of labels and annotations that mean something to the API server, and some that do not. */
export const MAP_KEYS = [
  ...[
    "",
    "a b",
    "a".repeat(64),
    ...words("a app A_b -a a/b/c Example.com/a example.com/a . ..a tls.key ssh-privatekey job-name"),
  ],
  ...words(
    "beta.kubernetes.io/arch kubernetes.io/ingress.class kubernetes.io/config.mirror volume.beta.kubernetes.io/storage-class",
  ),
  ...words(
    "controller.kubernetes.io/pod-deletion-cost scheduler.alpha.kubernetes.io/critical-pod kubernetes.io/enforce-mountable-secrets",
  ),
  ...words("container.apparmor.security.beta.kubernetes.io/web container.seccomp.security.alpha.kubernetes.io/web"),
  ...words("service.beta.kubernetes.io/load-balancer-source-ranges service.kubernetes.io/topology-aware-hints"),
];

/** Strings with a syntax of their own, by field. */
export const SYNTAXES: Record<string, string[]> = {
  schedule: [
    ..."@daily|@every 1h|@every 1d|@reboot|* * * *|0 0 * * * *|60 * * * *|0 0 0 * *|0 0 * * 7|0 0 ? * SUN|5-1 * * * *".split(
      "|",
    ),
    ..."*/0 * * * *|1/5 * * * *|1,,2 * * * *|0 0 L * *|TZ=UTC 0 0 * * *| 0  0 * * * |1-2-3 * * * *|*/90 * * * *".split(
      "|",
    ),
  ],
  timeZone: words(
    "UTC utc Etc/UTC Local europe/paris Europe/Nowhere US/Eastern Asia/Kolkata EST CET PST IST +01:00 Etc/GMT+1 GMT+1",
  ),
  fieldPath: words(
    "metadata.uid metadata.labels metadata.annotations['A/b'] metadata.labels['-'] status.podIPs status.phase spec.host",
  ),
  resource: words("requests.memory limits.ephemeral-storage limits.hugepages-2Mi cpu limits.storage"),
  succeededIndexes: words("0 4 5 1-1 2-1 0-4 1,1 1,0 0, a"),
  url: words(
    "https://a https://a:1/b https://a:b https://u@a https://a?b https://a#b https:///a https://[::1]:1 HTTPS://a",
  ),
  resources: words("* */* doors/* */status"),
  annotations: words("runtime/default unconfined localhost/a 10.0.0.0/8 5"),
  add: words("CAP_SYS_ADMIN SYS_ADMIN"),
  type: words("service-account-token dockercfg ssh-auth tls").map((type) => `kubernetes.io/${type}`),
};

/** Values of a type that lie on or near the edges of Kubernetes' formats and ranges. */
export function edgeValues({ type, format }: ScalarShape): unknown[] {
  if (format === "byte") return ["", "aGk=", "e30=", "W10=", "not base64"];
  if (format?.endsWith("time"))
    return [format === "time" ? "2025-01-02T03:04:05Z" : "2025-01-02T03:04:05.000000Z", "today"];
  if (type === "boolean") return [true, false];
  if (type === "quantity") return QUANTITIES;
  if (type === "int-or-string") return [...NUMBERS, "", ...words("0% 25% 100% 101% 1 http HTTP a-very-long-port-name")];
  return type === "string" ? TEXTS : NUMBERS;
}
