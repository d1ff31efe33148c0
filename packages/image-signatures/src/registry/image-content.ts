import { type JsonObject, recordOf } from "@pratique/core";
import { RegistryError } from "./registry-error.js";
import { type Descriptor, descriptorsIn, parseObject, type Repository } from "./repository.js";

export interface ImageContent {
  /** Of linux/amd64 if the image has several platforms, or else of the first. */
  manifest: JsonObject;
  config: JsonObject;
  imageIndex?: JsonObject;
}

export async function fetchImageContent(repository: Repository, digest: string): Promise<ImageContent> {
  const image = `${repository.name}@${digest}`;
  const top = await repository.manifest(digest);
  const platform = choosePlatform(descriptorsIn(top.manifests));
  const manifest = platform ? await repository.manifest(platform.digest) : top;
  const [config] = descriptorsIn([manifest.config]);
  if (!config) throw new RegistryError("invalid", `${image} has no config`);
  return {
    manifest,
    config: parseObject(await repository.blob(config), `the config of ${image}`),
    ...(platform && { imageIndex: top }),
  };
}

/** The JSON in the first artifact of a type that refers to the image. Nothing vouches for it. */
export async function fetchReferrer(repository: Repository, digest: string, type: string): Promise<JsonObject> {
  const what = `artifact of type ${type} for ${repository.name}@${digest}`;
  const referrer = (await repository.referrers(digest)).find(({ artifactType }) => artifactType === type);
  const [layer] = referrer ? descriptorsIn((await repository.manifest(referrer.digest)).layers) : [];
  if (!layer) throw new RegistryError("not-found", `there is no ${what}`);
  return parseObject(await repository.blob(layer), `the ${what}`);
}

function choosePlatform(manifests: readonly Descriptor[]): Descriptor | undefined {
  const nameOf = ({ platform }: Descriptor): string =>
    [recordOf(platform).os, recordOf(platform).architecture].join("/");
  // BuildKit lists its attestations as images of an unknown platform.
  const images = manifests.filter((manifest) => nameOf(manifest) !== "unknown/unknown");
  return images.find((manifest) => nameOf(manifest) === "linux/amd64") ?? images[0];
}
