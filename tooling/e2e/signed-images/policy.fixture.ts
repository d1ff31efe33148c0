/** Requires this key's signature on every image of a registry. */
export function signedImagesPolicy(host: string, key: string, more: object = {}): object {
  const images = "(images.containers + images.initContainers + images.ephemeralContainers)";
  return {
    apiVersion: "policies.kyverno.io/v1",
    kind: "ImageValidatingPolicy",
    metadata: { name: "signed" },
    spec: {
      matchConstraints: {
        resourceRules: [
          { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE", "UPDATE"], resources: ["pods"] },
        ],
      },
      matchImageReferences: [{ glob: `${host}/*` }],
      attestors: [{ name: "ci", cosign: { key: { data: key }, ctlog: { insecureIgnoreTlog: true } } }],
      validations: [
        { expression: `${images}.all(i, verifyImageSignatures(i, [attestors.ci]) > 0)`, message: "not signed" },
      ],
      ...more,
    },
  };
}
