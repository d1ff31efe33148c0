/** Whose signature counts. Give one of `key`, `identities`, and `certificate` or `roots`. Keys and certificates are PEM. */
export interface Attestor {
  key?: string;
  /** What was hashed for `key`. By default `sha256`. */
  hashAlgorithm?: "sha224" | "sha256" | "sha384" | "sha512";
  /** Keyless: the signing certificate must name one of these. */
  identities?: readonly Identity[];
  /** Its key counts. With `roots`, only if they issued it. */
  certificate?: string;
  /** The authorities that issue signing certificates, in place of the trusted root's. */
  roots?: string;

  /** The text of a `trusted_root.json`. By default it is fetched through `tuf`, if anything in it is needed. */
  trustedRoot?: string;
  /** A TUF repository, and the text of its `root.json`. By default Sigstore's public one. */
  tuf?: { mirror?: string; root?: string };
  /** The transparency log's key, in place of the trusted root's. */
  rekorPubKey?: string;
  /** The certificate transparency log's key, in place of the trusted root's. */
  ctLogPubKey?: string;
  /** A timestamp authority's certificates, leaf first. A signature then needs its timestamp. */
  tsaCertChain?: string;
  /** Accept a signature that is in no transparency log. */
  insecureIgnoreTlog?: boolean;
  /** Accept a certificate that is in no certificate transparency log. */
  insecureIgnoreSCT?: boolean;

  /** The signature must carry all of these, as `cosign sign --annotations` adds them. */
  annotations?: Readonly<Record<string, string>>;
  /** Where the signatures are, if not beside the image. */
  repository?: string;
  /** Comes before the names of `.sig` and `.att` tags. */
  tagPrefix?: string;
}

/** Needs an issuer and a subject, each exact or as an RE2 expression, which may match anywhere in the text. */
export interface Identity {
  issuer?: string;
  issuerRegExp?: string;
  subject?: string;
  subjectRegExp?: string;
}
