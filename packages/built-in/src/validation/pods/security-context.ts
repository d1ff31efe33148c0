import type { k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { between, dnsSubdomain, format, MAX_INT32, maxBytes, relativePath } from "../formats.js";
import { all, each, fields, must, oneOf, required, requiredOneOf, type Rule, uniqueNames } from "../rules.js";

const id = between(0, MAX_INT32);

function profile(localhostProfile: Rule<string>): Rule<Sparse<k8s.SeccompProfile>> {
  return fields<k8s.SeccompProfile>(
    { type: requiredOneOf("RuntimeDefault", "Localhost", "Unconfined"), localhostProfile },
    ({ type, localhostProfile }, at) => {
      if ((type === "Localhost") === (localhostProfile !== undefined)) return;
      at.child("localhostProfile").error(
        `${type === "Localhost" ? "is required" : "can be set only"} when type is Localhost`,
      );
    },
  );
}

function isWindowsUser(text: string): boolean {
  const [user = "", domain, ...others] = text.split("\\").reverse();
  const isDomain = (name: string): boolean =>
    name.length < 256 &&
    (/^[^\\/:*?"<>|.][^\\/:*?"<>|]{0,14}$/.test(name) ||
      name.split(".").every((part) => /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/i.test(part)));
  return (
    others.length === 0 &&
    !/\p{Cc}/u.test(text) &&
    /^(?![. ]+$)[^"/\\:;|=,+*?<>@[\]]{1,104}$/.test(user) &&
    (domain === undefined || isDomain(domain))
  );
}

const common = {
  runAsUser: id,
  runAsGroup: id,
  seccompProfile: profile(relativePath),
  appArmorProfile: profile(all(format(/^\S(.*\S)?$/s, "a profile's name, without spaces around it"), maxBytes(4095))),
  windowsOptions: fields<k8s.WindowsSecurityContextOptions>({
    gmsaCredentialSpecName: dnsSubdomain,
    gmsaCredentialSpec: all(must(Boolean, "cannot be empty"), maxBytes(64 * 1024)),
    runAsUserName: format(isWindowsUser, "a Windows user, as USER or DOMAIN\\USER"),
  }),
};

export const containerSecurityContext = fields<k8s.SecurityContext>(
  { ...common, procMount: oneOf("Default", "Unmasked") },
  ({ allowPrivilegeEscalation, privileged, capabilities }, at) => {
    if (allowPrivilegeEscalation !== false) return;
    if (privileged) at.error("cannot have allowPrivilegeEscalation: false beside privileged: true");
    if (capabilities?.add?.includes("CAP_SYS_ADMIN"))
      at.error("cannot have allowPrivilegeEscalation: false while it adds CAP_SYS_ADMIN");
  },
);

const sysctlName = format(
  (name) => name.length <= 253 && name.split(/[./]/).every((part) => /^[a-z0-9]([-_a-z0-9]*[a-z0-9])?$/.test(part)),
  'a kernel parameter, such as "net.core.somaxconn"',
);

export const podSecurityContext = fields<k8s.PodSecurityContext>({
  ...common,
  fsGroup: id,
  supplementalGroups: each(id),
  fsGroupChangePolicy: oneOf("OnRootMismatch", "Always"),
  supplementalGroupsPolicy: oneOf("Merge", "Strict"),
  seLinuxChangePolicy: oneOf("Recursive"),
  sysctls: all(each(fields<k8s.Sysctl>({ name: required(sysctlName) })), uniqueNames),
});
