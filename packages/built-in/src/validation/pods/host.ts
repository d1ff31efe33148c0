import type { k8s } from "@pratique/core";
import { all, fields, forbidden, renamed, requiredOneOf, type Rule, when, without } from "../rules.js";
import { type Container, eachContainer, type PodSpec } from "./containers.js";

const NOT_ON_WINDOWS = "cannot be set when os.name is windows";
const LINUX_ONLY = ["appArmorProfile", "seLinuxOptions", "seccompProfile", "runAsUser", "runAsGroup"] as const;

/** The sysctls that belong to the IPC namespace. */
const IPC_SYSCTL = /^(kernel[./](sem$|shm|msg)|fs[./]mqueue[./])/;

function everyContext(
  pod: Rule<NonNullable<PodSpec["securityContext"]>>,
  container: Rule<k8s.SecurityContext>,
): Rule<PodSpec> {
  return all(
    fields<k8s.PodSpec>({ securityContext: pod }),
    eachContainer(({ securityContext }, at) => {
      if (securityContext) container(securityContext as k8s.SecurityContext, at.child("securityContext"));
    }),
  );
}

const notOnLinux = without<k8s.SecurityContext>(["windowsOptions"], "cannot be set when os.name is linux");

const operatingSystem = all(
  fields<k8s.PodSpec>({
    os: ({ name = "" }, at) => requiredOneOf("linux", "windows")(name, name ? at : at.child("name")),
  }),
  when<PodSpec>(({ os }) => os?.name === "linux", everyContext(notOnLinux, notOnLinux)),
  when<PodSpec>(
    ({ os }) => os?.name === "windows",
    without<k8s.PodSpec>(["hostUsers", "hostPID", "hostIPC", "shareProcessNamespace", "resources"], NOT_ON_WINDOWS),
    everyContext(
      without<k8s.PodSecurityContext>(
        [
          ...LINUX_ONLY,
          "fsGroup",
          "fsGroupChangePolicy",
          "sysctls",
          "supplementalGroups",
          "supplementalGroupsPolicy",
          "seLinuxChangePolicy",
        ],
        NOT_ON_WINDOWS,
      ),
      without<k8s.SecurityContext>(
        [
          ...LINUX_ONLY,
          "capabilities",
          "readOnlyRootFilesystem",
          "privileged",
          "allowPrivilegeEscalation",
          "procMount",
        ],
        NOT_ON_WINDOWS,
      ),
    ),
  ),
);

const notShared = forbidden("cannot be true when hostUsers is false");

const userNamespace = all(
  when<PodSpec>(
    ({ hostUsers }) => hostUsers === false,
    fields<k8s.PodSpec>({
      hostNetwork: notShared,
      hostPID: renamed("HostPID", notShared),
      hostIPC: renamed("HostIPC", notShared),
    }),
  ),
  eachContainer(({ securityContext, volumeDevices }, at, { hostUsers }) => {
    if (hostUsers === false && volumeDevices) at.child("volumeDevices").error("cannot be set when hostUsers is false");
    if (hostUsers !== false && securityContext?.procMount === "Unmasked")
      at.child("securityContext.procMount").error("can be Unmasked only when hostUsers is false");
  }),
);

const sharedNamespaces: Rule<PodSpec> = (
  { hostPID, hostIPC, hostNetwork, shareProcessNamespace, securityContext },
  at,
) => {
  if (hostPID && shareProcessNamespace)
    at.child("securityContext.shareProcessNamespace").error("cannot be true beside hostPID");
  securityContext?.sysctls?.forEach(({ name = "" }, i) => {
    const shared =
      (hostNetwork && /^net[./]/.test(name) && "hostNetwork") || (hostIPC && IPC_SYSCTL.test(name) && "hostIPC");
    if (shared)
      at.child("securityContext.sysctls").item(i).child("name").error(`would change the node, since ${shared} is true`);
  });
};

const hostProcesses: Rule<PodSpec> = (spec, at) => {
  const ofPod = spec.securityContext?.windowsOptions?.hostProcess;
  const isForWindows = ({ securityContext }: Container): unknown => securityContext?.windowsOptions;
  if (!ofPod && !spec.containers?.some(isForWindows) && !spec.initContainers?.some(isForWindows)) return;
  const settings = new Set<boolean>();
  eachContainer(({ securityContext }, place) => {
    const own = securityContext?.windowsOptions?.hostProcess;
    if (own !== undefined && ofPod !== undefined && own !== ofPod)
      place.child("securityContext.windowsOptions.hostProcess").error("must be the same as the Pod's");
    settings.add(own ?? ofPod ?? false);
  })(spec, at);
  if (!settings.has(true)) return;
  if (settings.has(false)) at.error("has a hostProcess container, so all of its containers must be");
  if (!spec.hostNetwork) at.child("hostNetwork").error("must be true for hostProcess containers");
};

/** What a Pod may ask of its node: the operating system, and the namespaces that it shares. */
export const hostAccess = all(operatingSystem, userNamespace, sharedNamespaces, hostProcesses);
