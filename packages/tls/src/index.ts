export { joinBundle, splitBundle } from "./bundle.js";
export { followBundleFile, readBundleFile } from "./bundle-file.js";
export { checkAuthority, checkKeyPair, type CheckOptions, isTrusted } from "./check.js";
export { type AuthorityOptions, issueAuthority, issueServingCertificate, type ServingOptions } from "./issue.js";
export { CertificateError, type KeyPair } from "./key-pair.js";
export { watchKeyPair, type WatchKeyPairOptions } from "./watch.js";
