import { bindingsLibrary, encodersLibrary, mathLibrary, regexExtensionsLibrary } from "@pratique/cel";
import type { FunctionLibrary } from "./environment.js";

/** Kyverno's functions. A library is imported only for a document whose text has a match for its pattern. */
export const LIBRARIES: readonly (readonly [RegExp, () => Promise<FunctionLibrary>])[] = [
  [/bind/, () => Promise.resolve(bindingsLibrary)],
  [/base64/, () => Promise.resolve(encodersLibrary)],
  [/regex/, () => Promise.resolve(regexExtensionsLibrary)],
  [/math/, () => Promise.resolve(mathLibrary())],
  [/image(\s|\\[nt])*\(|isImage|parseImageReference/, async () => (await import("./libraries/image.js")).imageLibrary],
  [/resource(\s|\\[nt])*\./, async () => (await import("./libraries/resource.js")).resourceLibrary],
  [
    /parseServiceAccount|listObjToMap|math|time(\s|\\[nt])*\./,
    async () => (await import("./libraries/values.js")).valuesLibrary,
  ],
  [/md5|sha1|sha256|random/, async () => (await import("./libraries/crypto.js")).cryptoLibrary],
  [/marshal/, async () => (await import("./libraries/json.js")).jsonLibrary],
  [/yaml/, async () => (await import("./libraries/yaml.js")).yamlLibrary()],
  [/gzip/, async () => (await import("./libraries/gzip.js")).gzipLibrary],
  [/x509/, async () => (await import("./libraries/x509.js")).x509Library],
  [/[Gg]etMetadata/, async () => (await import("./images/metadata.js")).imageMetadataLibrary()],
  [
    /verify(Image|Attestation)Signatures|extractPayload|getImageData/,
    async () => (await import("./images/functions.js")).imageVerificationLibrary,
  ],
];
