const HOST_PART = "[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?";
const REGISTRY = `(?:${HOST_PART}(?:\\.${HOST_PART})*|\\[[a-fA-F0-9:]+\\])(?::\\d+)?`;
const PATH_PART = "[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*";
const DIGEST = "sha256:[a-f0-9]{64}|sha384:[a-f0-9]{96}|sha512:[a-f0-9]{128}";
const REFERENCE = new RegExp(
  `^(?:(?<registry>${REGISTRY})/)?(?<path>${PATH_PART}(?:/${PATH_PART})*)(?::(?<tag>\\w[\\w.-]{0,127}))?(?:@(?<digest>${DIGEST}))?$`,
);

const LONGEST_REFERENCE = 1024;
const LONGEST_PATH = 255;

/** `Always` for the tag `latest`, written or implied. A reference that does not parse has no tag. */
export function defaultPullPolicy(image = ""): "Always" | "IfNotPresent" {
  const isImageId = /^[a-f0-9]{64}$/.test(image);
  const parts = isImageId || image.length > LONGEST_REFERENCE ? undefined : REFERENCE.exec(image)?.groups;
  if (!parts) return "IfNotPresent";
  const { registry = "library", path = "" } = parts;
  const isHost = registry === "localhost" || /[.:A-Z]/.test(registry);
  if ((isHost ? path : `${registry}/${path}`).length > LONGEST_PATH) return "IfNotPresent";
  return (parts.tag ?? parts.digest ?? "latest") === "latest" ? "Always" : "IfNotPresent";
}
