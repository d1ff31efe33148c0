import { expect, test } from "vitest";
import { checkPod, CONTROLS } from "./index.js";

const LOCKED_DOWN = { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } };

/** A Pod that meets the restricted level, but for the changes. */
function pod({ spec = {}, shared = {}, own = {}, container = {}, annotations = {} } = {}, list = "containers") {
  const compliant = { name: "web", image: "web:1", securityContext: LOCKED_DOWN };
  return {
    metadata: { annotations },
    spec: {
      securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" }, ...shared },
      containers: [compliant],
      [list]: [{ ...compliant, securityContext: { ...LOCKED_DOWN, ...own }, ...container }],
      ...spec,
    },
  };
}

const fields = (one, level, version) => checkPod(one, { level, version }).map(({ field }) => field);
const OWN = "spec.containers[0].securityContext";
const APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/web";
const adding = (name) => ({ own: { capabilities: { drop: ["ALL"], add: ["NET_BIND_SERVICE", name] } } });
const sysctl = (name) => ({ shared: { sysctls: [{ name, value: "1" }] } });

const BREAKS = [
  [
    "baseline/host-process",
    { shared: { windowsOptions: { hostProcess: true } } },
    "spec.securityContext.windowsOptions.hostProcess",
  ],
  ["baseline/host-namespaces", { spec: { hostIPC: true, hostPID: false } }, "spec.hostIPC"],
  ["baseline/privileged", { own: { privileged: true } }, `${OWN}.privileged`],
  ["baseline/capabilities", adding("NET_RAW"), `${OWN}.capabilities.add[1]`],
  [
    "baseline/host-path-volumes",
    { spec: { volumes: [{ name: "etc", hostPath: { path: "/etc" } }] } },
    "spec.volumes[0].hostPath",
  ],
  [
    "baseline/host-ports",
    { container: { ports: [{ hostPort: 0 }, { hostPort: 53 }] } },
    "spec.containers[0].ports[1].hostPort",
  ],
  [
    "baseline/host-probes",
    { container: { lifecycle: { preStop: { httpGet: { host: "db" } } } } },
    "spec.containers[0].lifecycle.preStop.httpGet.host",
  ],
  ["baseline/app-armor", { own: { appArmorProfile: { type: "Unconfined" } } }, `${OWN}.appArmorProfile.type`],
  ["baseline/app-armor", { annotations: { [APP_ARMOR]: "unconfined" } }, `metadata.annotations[${APP_ARMOR}]`],
  [
    "baseline/selinux",
    { own: { seLinuxOptions: { type: "container_t", role: "admin_r", level: "s0" } } },
    `${OWN}.seLinuxOptions.role`,
  ],
  ["baseline/proc-mount", { own: { procMount: "Unmasked" }, spec: { hostUsers: false } }, `${OWN}.procMount`],
  [
    "baseline/seccomp",
    { shared: { seccompProfile: { type: "Unconfined" } } },
    "spec.securityContext.seccompProfile.type",
  ],
  ["baseline/sysctls", sysctl("constructor"), "spec.securityContext.sysctls[0].name"],
  [
    "restricted/volume-types",
    {
      spec: {
        volumes: [
          { name: "a", image: {} },
          { name: "b", iscsi: {} },
        ],
      },
    },
    "spec.volumes[1].iscsi",
  ],
  ["restricted/privilege-escalation", { own: { allowPrivilegeEscalation: null } }, `${OWN}.allowPrivilegeEscalation`],
  ["restricted/run-as-non-root", { shared: { runAsNonRoot: null } }, `${OWN}.runAsNonRoot`],
  ["restricted/run-as-non-root", { own: { runAsNonRoot: false } }, `${OWN}.runAsNonRoot`],
  [
    "restricted/run-as-non-root",
    { shared: { runAsNonRoot: false }, own: { runAsNonRoot: true } },
    "spec.securityContext.runAsNonRoot",
  ],
  ["restricted/run-as-user", { own: { runAsUser: 0 } }, `${OWN}.runAsUser`],
  ["restricted/seccomp", { shared: { seccompProfile: null } }, `${OWN}.seccompProfile`],
  ["restricted/capabilities", { own: { capabilities: { drop: ["all"] } } }, `${OWN}.capabilities.drop`],
  ["restricted/capabilities", adding("KILL"), `${OWN}.capabilities.add[1]`],
];

test.each(BREAKS)("%s alone reports %j", (id, changes, field) => {
  const broken = CONTROLS.filter((control) => control.check(pod(changes), 34).length > 0);
  expect(broken.map(({ level, name }) => `${level}/${name}`)).toEqual([id]);
  expect(fields(pod(changes), "restricted")).toEqual([field]);
  expect(fields(pod(changes), "baseline")).toEqual(id.startsWith("baseline") ? [field] : []);
  expect(fields(pod(changes), "privileged")).toEqual([]);
});

test("every control has a case", () => {
  expect(new Set(BREAKS.map(([id]) => id))).toEqual(new Set(CONTROLS.map(({ level, name }) => `${level}/${name}`)));
});

test.each(["initContainers", "ephemeralContainers"])("%s are judged too", (list) => {
  expect(checkPod(pod({ own: { privileged: true } }, list), { level: "baseline" })).toEqual([
    {
      field: `spec.${list}[0].securityContext.privileged`,
      message: 'container "web" is privileged; remove securityContext.privileged',
    },
  ]);
});

const bare = { container: { securityContext: {} }, shared: { seccompProfile: null } };

test.each([
  ["forbids escalation", 8, { own: { allowPrivilegeEscalation: true } }],
  ["reads the seccomp field", 19, { own: { seccompProfile: { type: "Unconfined" } } }],
  ["asks for a seccomp profile", 19, { shared: { seccompProfile: null } }],
  ["ignores the seccomp annotation", 19, { annotations: { "seccomp.security.alpha.kubernetes.io/pod": "unconfined" } }],
  ["asks to drop capabilities", 22, { own: { capabilities: {} } }],
  ["forbids user 0", 23, { shared: { runAsUser: 0 } }],
  ["excuses Windows", 25, { ...bare, spec: { os: { name: "windows" } } }],
  ["allows reserved ports", 27, sysctl("net.ipv4.ip_local_reserved_ports")],
  ["allows keep-alive settings", 29, sysctl("net.ipv4.tcp_keepalive_intvl")],
  ["allows nested engines", 31, { own: { seLinuxOptions: { type: "container_engine_t" } } }],
  ["allows buffer sizes", 32, sysctl("net.ipv4.tcp_wmem")],
  ["forbids a probe's host", 34, { container: { startupProbe: { tcpSocket: { host: "db" } } } }],
])("the standard %s from v1.%i on", (what, minor, changes) => {
  const relaxes = /^(allows|ignores|excuses)/.test(what);
  const passes = (version) => fields(pod(changes), "restricted", version).length === 0;
  expect([`v1.${minor - 1}`, `v1.${minor}`, "v1.80", "latest"].map(passes)).toEqual([
    !relaxes,
    relaxes,
    relaxes,
    relaxes,
  ]);
});

test("a level or version that does not exist is an error", () => {
  expect(() => fields(pod(), "strict")).toThrow('"strict" is not a Pod Security level');
  expect(() => fields(pod(), "baseline", "1.30")).toThrow('"1.30" is not a Pod Security version');
});
