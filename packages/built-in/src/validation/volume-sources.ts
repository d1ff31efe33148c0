import { isDnsSubdomain, type k8s } from "@pratique/core";
import { between, dnsLabel, format, noBacksteps } from "./formats.js";
import { exactlyOne, fields, must, oneOf, renamed, required, type Rule, warning, when } from "./rules.js";

const lun = between(0, 255);
const iscsiName = format(
  /^(iqn\.\d{4}-\d{2}\.[a-zA-Z0-9.-]+:[^,;*&$|\s]+|eui.[a-zA-Z0-9]{16}|naa.[a-zA-Z0-9]{32})$/,
  'an iSCSI name, such as "iqn.2001-04.com.example:disk1"',
);

export const removedDriver = warning("is deprecated or gone from Kubernetes: use a CSI driver");

export const csiDriverName = format(
  (name) => name.length <= 63 && isDnsSubdomain(name.toLowerCase()),
  'a domain name of at most 63 characters, such as "disk.csi.example.com"',
);

/** The sources that a Pod's volume and a PersistentVolume have in common, with the rules that hold for both. */
export const sharedSources = {
  hostPath: fields<k8s.HostPathVolumeSource>({
    path: required(noBacksteps),
    type: oneOf("", "DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"),
  }),
  nfs: fields<k8s.NFSVolumeSource>({ server: required(), path: required(format(/^\//, "an absolute path")) }),
  iscsi: fields<Omit<k8s.ISCSIVolumeSource, "secretRef"> & { secretRef?: object }>(
    { targetPortal: required(), iqn: required(iscsiName), lun, initiatorName: renamed("initiatorname", iscsiName) },
    must(
      ({ chapAuthDiscovery, chapAuthSession, secretRef }) => secretRef ?? !(chapAuthDiscovery ?? chapAuthSession),
      "is required with CHAP authentication",
      "secretRef",
    ),
  ),
  fc: fields<k8s.FCVolumeSource>(
    {},
    (source, at) => exactlyOne(["targetWWNs", "wwids"])(source, at.child("targetWWNs")),
    when(({ targetWWNs }) => targetWWNs, fields<k8s.FCVolumeSource>({ lun: required(lun) })),
  ),
  flexVolume: fields<k8s.FlexVolumeSource>({
    driver: required(),
    options(options, at) {
      for (const key of Object.keys(options)) {
        if (/^([^/]*\.)?(kubernetes|k8s)\.io(\/|$)/i.test(key))
          at.item(key).error("is in a domain that Kubernetes reserves");
      }
    },
  }),
  awsElasticBlockStore: fields<k8s.AWSElasticBlockStoreVolumeSource>({ volumeID: required(), partition: lun }),
  gcePersistentDisk: renamed(
    "persistentDisk",
    fields<k8s.GCEPersistentDiskVolumeSource>({ pdName: required(), partition: lun }),
  ),
  azureFile: fields<k8s.AzureFileVolumeSource>({ secretName: required(), shareName: required() }),
  azureDisk: fields<k8s.AzureDiskVolumeSource>(
    {
      diskName: required(),
      diskURI: required(),
      cachingMode: oneOf("None", "ReadOnly", "ReadWrite"),
      kind: oneOf("Shared", "Dedicated", "Managed"),
    },
    ({ kind, diskURI = "" }, at) => {
      const start = kind === "Managed" ? "/subscriptions/" : "https://";
      if (!diskURI.startsWith(start)) at.child("diskURI").error(`must start with ${start} for this kind of disk`);
    },
  ),
  vsphereVolume: fields<k8s.VsphereVirtualDiskVolumeSource>({ volumePath: required() }),
  portworxVolume: fields<k8s.PortworxVolumeSource>({ volumeID: required() }),
  cinder: fields<k8s.CinderVolumeSource>({
    volumeID: required(),
    secretRef: fields<k8s.LocalObjectReference>({ name: required() }),
  }),
  cephfs: fields<k8s.CephFSVolumeSource>({ monitors: required() }, removedDriver),
  rbd: fields<k8s.RBDVolumeSource>({ monitors: required(), image: required() }, removedDriver),
  glusterfs: fields<k8s.GlusterfsVolumeSource>({ endpoints: required(), path: required() }, removedDriver),
  photonPersistentDisk: fields<k8s.PhotonPersistentDiskVolumeSource>({ pdID: required() }, removedDriver),
  flocker: fields<k8s.FlockerVolumeSource>(
    { datasetName: format(/^[^/]*$/, 'a name without "/"') },
    exactlyOne(["datasetName", "datasetUUID"]),
    removedDriver,
  ),
  quobyte: fields<k8s.QuobyteVolumeSource>(
    {
      registry: required(
        format(/^(?:(?:\[[^\],]*\]|[^:,[\]]*):[^:,[\]]*(?:,(?!$)|$))+$/, "host:port pairs with commas between them"),
      ),
      volume: required(),
      tenant: format(/^.{0,64}$/, "at most 64 characters"),
    },
    removedDriver,
  ),
  scaleIO: fields<k8s.ScaleIOVolumeSource>(
    { gateway: required(), system: required(), volumeName: required() },
    removedDriver,
  ),
  storageos: fields<k8s.StorageOSVolumeSource>(
    {
      volumeName: required(dnsLabel),
      volumeNamespace: dnsLabel,
      secretRef: fields<k8s.LocalObjectReference>({ name: required() }),
    },
    removedDriver,
  ),
};

/** As the API server's paths have them here. */
const SPELLINGS: Record<string, string> = { cephfs: "cephFS", downwardAPI: "downwarAPI" };

/** A volume has one source, under one of these names. */
export function oneSource(names: readonly string[]): Rule<object> {
  const known = new Set(names);
  return (volume, at) => {
    const given = Object.keys(volume).filter((field) => known.has(field));
    if (given.length === 0) at.error("needs a source, such as csi, nfs or hostPath");
    if (given.length < 2) return;
    for (const name of given)
      at.child(SPELLINGS[name] ?? name).error(`a volume has one source, but this has ${given.join(" and ")}`);
  };
}
