import {
  BOOL,
  CelObject,
  ErrorValue,
  func,
  type Library,
  libraryType,
  method,
  spend,
  STRING,
  type Type,
  type Value,
} from "@pratique/cel";

const IMAGE = libraryType("kyverno.image");
const DOCKER_HUB = "index.docker.io";
const PARTS = ["registry", "repository", "tag", "digest", "identifier"] as const;

class Image extends CelObject {
  constructor(
    private readonly text: string,
    readonly parts: Record<(typeof PARTS)[number], string>,
  ) {
    super();
  }

  get type(): Type {
    return IMAGE;
  }

  /** As in Kyverno, two spellings of one image are not equal. */
  equals(other: Value): boolean {
    return other instanceof Image && other.text === this.text;
  }
}

/** By Kyverno's rules, which are looser than a container runtime's. Nothing is fetched with the result. */
function parse(text: string): Image | ErrorValue {
  spend(200 + text.length * 4);
  const [tagged = "", digest, extra] = text.split("@", 3);
  const colon = tagged.lastIndexOf(":");
  const [name, tag] =
    colon > tagged.lastIndexOf("/") ? [tagged.slice(0, colon), tagged.slice(colon + 1)] : [tagged, "latest"];
  const first = name.slice(0, Math.max(name.indexOf("/"), 0));
  const [host, path] = /[.:]/.test(first) ? [first, name.slice(first.length + 1)] : [DOCKER_HUB, name];
  const isValid =
    extra === undefined &&
    (digest === undefined || /^sha256:[a-f\d]{64}$/.test(digest)) &&
    /^[\w.-]{1,128}$/.test(tag) &&
    /^[a-z\d_./-]{2,255}$/.test(path) &&
    /^(\[[a-fA-F\d:.]+\]|[\w.~-]*)(:\d*)?$/.test(host);
  if (!isValid) return new ErrorValue(`could not parse reference: ${text}`);

  const registry = host === "docker.io" ? DOCKER_HUB : host;
  const repository = registry === DOCKER_HUB && !path.includes("/") ? `library/${path}` : path;
  return new Image(text, {
    registry,
    repository,
    tag: digest ? "" : tag,
    digest: digest ?? "",
    identifier: digest ?? tag,
  });
}

export const imageLibrary: Library = {
  overloads: [
    func("image", [STRING], IMAGE, parse),
    func("parseImageReference", [STRING], IMAGE, parse),
    func("isImage", [STRING], BOOL, (text: string) => parse(text) instanceof Image),
    method("containsDigest", [IMAGE], BOOL, ({ parts }: Image) => parts.digest !== ""),
    ...PARTS.map((part) => method(part, [IMAGE], STRING, ({ parts }: Image) => parts[part])),
  ],
};
