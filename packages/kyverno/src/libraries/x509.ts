import { createPublicKey } from "node:crypto";
import { CertificationRequest } from "@peculiar/asn1-csr";
import { AsnConvert } from "@peculiar/asn1-schema";
import * as x509 from "@peculiar/asn1-x509";
import { DYN, func, type Library, STRING } from "@pratique/cel";
import { parsed } from "./json.js";

/* The fields, and the forms of their values, are those of Go's types written as JSON: an empty list is null. */

const EXTENSION_REQUEST = "1.2.840.113549.1.9.14";
const NAME_LISTS = {
  Country: 6,
  Locality: 7,
  Province: 8,
  StreetAddress: 9,
  Organization: 10,
  OrganizationalUnit: 11,
  PostalCode: 17,
};
/** Go numbers them in this order, from 0 for any. */
const KEY_PURPOSES = [
  "2.5.29.37.0",
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((last) => `1.3.6.1.5.5.7.3.${last}`),
  "1.3.6.1.4.1.311.10.3.3",
  "2.16.840.1.113730.4.1",
  "1.3.6.1.4.1.311.2.1.22",
  "1.3.6.1.4.1.311.61.1.1",
];

const base64 = (bytes: ArrayBuffer): string => Buffer.from(bytes).toString("base64");
const raw = (value: unknown): string => base64(AsnConvert.serialize(value));
const numbersOf = (oid: string): number[] => oid.split(".").map(Number);
const integerOf = (bytes: Buffer): bigint => BigInt(`0x0${bytes.toString("hex")}`);
const timeOf = (time: x509.Time): string => time.getTime().toISOString().replace(/\.\d+/, "");

function orNull<T>(items: readonly (T | undefined)[] | undefined): T[] | null {
  const present = Array.from(items ?? []).filter((item) => item !== undefined);
  return present.length > 0 ? present : null;
}

function nameOf(name: x509.Name): object {
  const attributes = Array.from(name).flatMap((set) => Array.from(set));
  const valuesOf = (last: number): string[] =>
    attributes.filter(({ type }) => type === `2.5.4.${last}`).map(({ value }) => value.toString());
  return {
    ...Object.fromEntries(Object.entries(NAME_LISTS).map(([field, last]) => [field, orNull(valuesOf(last))])),
    CommonName: valuesOf(3).at(-1) ?? "",
    SerialNumber: valuesOf(5).at(-1) ?? "",
    Names: orNull(attributes.map(({ type, value }) => ({ Type: numbersOf(type), Value: value.toString() }))),
    ExtraNames: null,
  };
}

function extensionOf<T>(extensions: readonly x509.Extension[], id: string, type: new () => T): T | undefined {
  const found = extensions.find(({ extnID }) => extnID === id);
  return found && AsnConvert.parse(found.extnValue, type);
}

/** What a certificate and a request have in common. */
function subjectFields(subject: x509.Name, key: x509.SubjectPublicKeyInfo, extensions: x509.Extension[]): object {
  const publicKey = createPublicKey({ key: Buffer.from(AsnConvert.serialize(key)), format: "der", type: "spki" });
  if (publicKey.asymmetricKeyType !== "rsa") throw new Error("certificate should use rsa algorithm");
  const { n = "", e = "" } = publicKey.export({ format: "jwk" });
  const names = Array.from(extensionOf(extensions, x509.id_ce_subjectAltName, x509.SubjectAlternativeName) ?? []);
  return {
    RawSubject: raw(subject),
    RawSubjectPublicKeyInfo: raw(key),
    Subject: nameOf(subject),
    PublicKeyAlgorithm: 1,
    PublicKey: { N: String(integerOf(Buffer.from(n, "base64url"))), E: integerOf(Buffer.from(e, "base64url")) },
    Extensions: orNull(
      extensions.map(({ extnID, critical, extnValue }) => ({
        Id: numbersOf(extnID),
        Critical: critical,
        Value: base64(extnValue.buffer),
      })),
    ),
    ExtraExtensions: null,
    DNSNames: orNull(names.map(({ dNSName }) => dNSName)),
    EmailAddresses: orNull(names.map(({ rfc822Name }) => rfc822Name)),
    IPAddresses: orNull(names.map(({ iPAddress }) => iPAddress)),
  };
}

function rangeOf(cidr: string | undefined): object | undefined {
  if (cidr === undefined) return undefined;
  const [IP = "", ones = "0"] = cidr.split("/");
  const mask = Array.from(
    { length: IP.includes(":") ? 16 : 4 },
    (_, i) => 0xff00 >> Math.min(Math.max(Number(ones) - i * 8, 0), 8),
  );
  return { IP, Mask: Buffer.from(mask).toString("base64") };
}

function constraintFields(extensions: x509.Extension[]): object {
  const constraints = extensionOf(extensions, x509.id_ce_nameConstraints, x509.NameConstraints);
  const sides = Object.entries({ Permitted: constraints?.permittedSubtrees, Excluded: constraints?.excludedSubtrees });
  const forms = Object.entries({
    DNSDomains: "dNSName",
    EmailAddresses: "rfc822Name",
    URIDomains: "uniformResourceIdentifier",
  } as const);
  const lists = sides.flatMap(([side, subtrees]) =>
    forms.map(([field, form]) => [side + field, orNull(Array.from(subtrees ?? [], ({ base }) => base[form]))] as const),
  );
  const ranges = sides.map(
    ([side, subtrees]) =>
      [`${side}IPRanges`, orNull(Array.from(subtrees ?? [], ({ base }) => rangeOf(base.iPAddress)))] as const,
  );
  const isCritical = extensions.some(({ extnID, critical }) => extnID === x509.id_ce_nameConstraints && critical);
  return { ...Object.fromEntries<unknown>([...lists, ...ranges]), PermittedDNSDomainsCritical: isCritical };
}

function certificateFields(der: Buffer): object {
  const { tbsCertificate: body, signatureValue } = AsnConvert.parse(der, x509.Certificate);
  const extensions = Array.from(body.extensions ?? []);
  const all = <T>(id: string, type: new () => Iterable<T>): T[] => Array.from(extensionOf(extensions, id, type) ?? []);
  const basic = extensionOf(extensions, x509.id_ce_basicConstraints, x509.BasicConstraints);
  const authority = extensionOf(
    extensions,
    x509.id_ce_authorityKeyIdentifier,
    x509.AuthorityKeyIdentifier,
  )?.keyIdentifier;
  const access = (method: string): string[] | null =>
    orNull(
      all(x509.id_pe_authorityInfoAccess, x509.AuthorityInfoAccessSyntax)
        .filter(({ accessMethod }) => accessMethod === method)
        .map(({ accessLocation }) => accessLocation.uniformResourceIdentifier),
    );
  const crlNames = all(x509.id_ce_cRLDistributionPoints, x509.CRLDistributionPoints).flatMap(
    ({ distributionPoint }) => distributionPoint?.fullName ?? [],
  );
  const purposes = all(x509.id_ce_extKeyUsage, x509.ExtendedKeyUsage).map((id) => KEY_PURPOSES.indexOf(id));
  return {
    ...subjectFields(body.subject, body.subjectPublicKeyInfo, extensions),
    ...constraintFields(extensions),
    Raw: der.toString("base64"),
    RawTBSCertificate: raw(body),
    RawIssuer: raw(body.issuer),
    Signature: base64(signatureValue),
    SerialNumber: BigInt.asIntN(64, integerOf(Buffer.from(body.serialNumber))),
    Issuer: nameOf(body.issuer),
    NotBefore: timeOf(body.validity.notBefore),
    NotAfter: timeOf(body.validity.notAfter),
    KeyUsage: extensionOf(extensions, x509.id_ce_keyUsage, x509.KeyUsage)?.toNumber() ?? 0,
    ExtKeyUsage: orNull(purposes.filter((index) => index >= 0)),
    BasicConstraintsValid: basic !== undefined,
    IsCA: basic?.cA ?? false,
    MaxPathLen: basic ? (basic.pathLenConstraint ?? -1) : 0,
    MaxPathLenZero: basic?.pathLenConstraint === 0,
    AuthorityKeyId: authority ? base64(authority.buffer) : null,
    OCSPServer: access(x509.id_ad_ocsp),
    IssuingCertificateURL: access(x509.id_ad_caIssuers),
    CRLDistributionPoints: orNull(crlNames.map(({ uniformResourceIdentifier }) => uniformResourceIdentifier)),
    PolicyIdentifiers: orNull(
      all(x509.id_ce_certificatePolicies, x509.CertificatePolicies).map(({ policyIdentifier }) =>
        numbersOf(policyIdentifier),
      ),
    ),
  };
}

function requestFields(der: Buffer): object {
  const { certificationRequestInfo: body, signature } = AsnConvert.parse(der, CertificationRequest);
  const requested = Array.from(body.attributes).find(({ type }) => type === EXTENSION_REQUEST)?.values[0];
  const extensions = requested ? Array.from(AsnConvert.parse(requested, x509.Extensions)) : [];
  return {
    ...subjectFields(body.subject, body.subjectPKInfo, extensions),
    Raw: der.toString("base64"),
    RawTBSCertificateRequest: raw(body),
    Version: body.version,
    Signature: base64(signature),
  };
}

function decode(pem: string): object {
  const [, label, body = ""] = /^-----BEGIN ([A-Z\d ]+)-----([A-Za-z\d+/=\s]+)-----END \1-----/m.exec(pem) ?? [];
  if (label === undefined) throw new Error("failed to decode PEM block");
  if (label === "CERTIFICATE") return certificateFields(Buffer.from(body, "base64"));
  if (label === "CERTIFICATE REQUEST") return requestFields(Buffer.from(body, "base64"));
  throw new Error("the first PEM block is neither a CERTIFICATE nor a CERTIFICATE REQUEST");
}

export const x509Library: Library = {
  overloads: [
    func("x509.decode", [STRING], DYN, (pem: string) =>
      parsed("x509.decode", 200_000 + pem.length * 200, () => decode(pem)),
    ),
  ],
};
