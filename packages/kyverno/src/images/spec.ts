import type { Identity } from "@pratique/image-signatures";
import type { NamedExpression } from "@pratique/cel-policy";
import type { Shape } from "@pratique/schema/fields";
import { autogenField } from "../autogen.js";
import { admissionFields, ANYTHING, FLAG, list, nativeFields, struct, TEXT } from "../shapes.js";
import type { ValidationsSpec } from "../validation.js";

export interface ImagePolicySpec extends ValidationsSpec {
  matchImageReferences?: { glob?: string; expression?: string }[];
  images?: NamedExpression[];
  validationConfigurations?: { mutateDigest?: boolean; verifyDigest?: boolean; required?: boolean };
  credentials?: { allowInsecureRegistry?: boolean; providers?: string[]; secrets?: string[] };
  attestors?: { name?: string; cosign?: CosignSpec; notary?: unknown }[];
  attestations?: { name?: string; intoto?: { type?: string }; referrer?: { type?: string } }[];
}

export interface TextOrExpression {
  value?: string;
  expression?: string;
}

export interface CosignSpec {
  key?: { data?: string; expression?: string; kms?: string; hashAlgorithm?: string };
  keyless?: { identities?: Identity[]; roots?: string };
  certificate?: { cert?: TextOrExpression; certChain?: TextOrExpression };
  source?: { repository?: string; tagPrefix?: string; PullSecrets?: { name?: string }[] };
  ctlog?: {
    rekorPubKey?: string;
    ctLogPubKey?: string;
    tsaCertChain?: string;
    insecureIgnoreTlog?: boolean;
    insecureIgnoreSCT?: boolean;
  };
  tuf?: { mirror?: string; root?: { path?: string; data?: string } };
  trustedRoot?: TextOrExpression;
  annotations?: Record<string, string>;
}

const texts = (...names: string[]): Record<string, Shape> => Object.fromEntries(names.map((name) => [name, TEXT]));

export function imagePolicyFields(): Record<string, Shape> {
  const textOrExpression = struct(texts("value", "expression"));
  const cosign = struct({
    key: struct(texts("data", "expression", "kms", "hashAlgorithm")),
    keyless: struct({
      identities: list(struct(texts("issuer", "issuerRegExp", "subject", "subjectRegExp"))),
      roots: TEXT,
    }),
    certificate: struct({ cert: textOrExpression, certChain: textOrExpression }),
    source: struct({ ...texts("repository", "tagPrefix"), PullSecrets: list(struct(texts("name"))) }),
    ctlog: struct({
      ...texts("url", "rekorPubKey", "ctLogPubKey", "tsaCertChain"),
      insecureIgnoreTlog: FLAG,
      insecureIgnoreSCT: FLAG,
    }),
    tuf: struct({ mirror: TEXT, root: struct(texts("path", "data")) }),
    trustedRoot: textOrExpression,
    annotations: { ...struct({}), values: TEXT },
  });
  return {
    ...admissionFields(),
    ...nativeFields("failurePolicy", "validations", "auditAnnotations"),
    validationActions: list(TEXT),
    autogen: autogenField(),
    matchImageReferences: list(struct(texts("glob", "expression"))),
    images: list(struct(texts("name", "expression"))),
    validationConfigurations: struct({ mutateDigest: FLAG, verifyDigest: FLAG, required: FLAG }),
    credentials: struct({ allowInsecureRegistry: FLAG, providers: list(TEXT), secrets: list(TEXT) }),
    attestors: list(struct({ name: TEXT, cosign, notary: ANYTHING })),
    attestations: list(struct({ name: TEXT, intoto: struct(texts("type")), referrer: struct(texts("type")) })),
  };
}
