import { recordOf } from "@pratique/core";
import { RegistryError } from "../registry/registry-error.js";
import { type Descriptor, descriptorsIn, type Repository } from "../registry/repository.js";
import { readAttestationLayer, readBundle, readSignatureLayer, type Signature } from "./signature.js";

/** A signature that the registry lists. It is downloaded only if it is needed. */
export interface Listed {
  /** What the listing says that it attests. A hint: nobody has signed that. */
  predicateType?: unknown;
  /** Undefined for an artifact that is no signature. */
  load(): Promise<(Signature & { created?: unknown }) | undefined>;
}

const BUNDLE = "application/vnd.dev.sigstore.bundle";
/** Some clients and registries list a bundle under the type of its config. */
const EMPTY_CONFIG = "application/vnd.oci.empty.v1+json";
const MAX_SIGNATURES = 100;

export async function listBundles(repository: Repository, digest: string): Promise<Listed[]> {
  const referrers = (await repository.referrers(digest)).filter(
    ({ artifactType: type }) => !type || type === EMPTY_CONFIG || isBundleType(type),
  );
  return limited(referrers).map((referrer) => ({
    predicateType: recordOf(referrer.annotations)["dev.sigstore.bundle.predicateType"],
    async load() {
      const { layers, annotations } = await repository.manifest(referrer.digest);
      const [layer] = descriptorsIn(layers);
      if (!layer || !isBundleType(layer.mediaType)) return undefined;
      const created = recordOf(annotations)["org.opencontainers.image.created"];
      return { ...readBundle(await repository.blob(layer)), created };
    },
  }));
}

/** The older format: one layer for each signature, under a tag that is named for the digest. */
export async function listLayers(repository: Repository, tag: string): Promise<Listed[]> {
  const read = tag.endsWith(".sig") ? readSignatureLayer : readAttestationLayer;
  return limited(descriptorsIn((await repository.optionalManifest(tag)).layers)).map((layer) => ({
    load: async () => read(await repository.blob(layer), recordOf(layer.annotations)),
  }));
}

function isBundleType(type: unknown): boolean {
  return typeof type === "string" && type.startsWith(BUNDLE);
}

function limited(descriptors: Descriptor[]): Descriptor[] {
  if (descriptors.length <= MAX_SIGNATURES) return descriptors;
  throw new RegistryError("invalid", `it has ${descriptors.length} signatures, and at most ${MAX_SIGNATURES} are read`);
}
