import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { foreign, HOUR, RSA } from "./certificates.fixture.js";
import { checkKeyPair, issueAuthority, issueServingCertificate, joinBundle } from "./index.js";

const authority = await issueAuthority();
const names = ["localhost"];

test("a client trusts it by name and by address, among CAs with one subject", async () => {
  const pair = await issueServingCertificate(authority, { names: ["hook.shop.svc", "127.0.0.1"] });
  const ca = joinBundle([(await issueAuthority()).cert, authority.cert]);
  const server = createServer(pair, (socket) => socket.end()).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const handshake = (servername) =>
    once(connect({ host: "127.0.0.1", port: server.address().port, ca, servername }).resume(), "secureConnect");
  await handshake("hook.shop.svc");
  await handshake(undefined);
  await expect(handshake("hook.other.svc")).rejects.toThrow("does not match");
});

test("addresses are IP names, and a Service's full name brings the one that is dialled", async () => {
  const { cert } = await issueServingCertificate(authority, {
    names: ["hook.shop.svc.cluster.local", "10.0.0.1", "::1", "*.example.com", "10.0.0.1"],
  });
  expect(new X509Certificate(cert).subjectAltName).toBe(
    "DNS:hook.shop.svc.cluster.local, DNS:hook.shop.svc, IP Address:10.0.0.1, IP Address:0:0:0:0:0:0:0:1, DNS:*.example.com",
  );
});

test("keys are P-256, and serials positive and different", async () => {
  const pairs = await Promise.all(Array.from({ length: 16 }, () => issueServingCertificate(authority, { names })));
  const certificates = [authority, ...pairs].map(({ cert }) => new X509Certificate(cert));
  expect(new Set(certificates.map(({ serialNumber }) => serialNumber)).size).toBe(17);
  for (const { serialNumber, publicKey } of certificates) {
    expect(serialNumber).toMatch(/^[0-7][\dA-F]+$/);
    expect(publicKey.asymmetricKeyDetails.namedCurve).toBe("prime256v1");
  }
});

test("it is backdated, and does not outlive its CA", async () => {
  const now = Date.UTC(2049, 11, 31, 23);
  const brief = await issueAuthority({ now, lifetimeMs: 5 * HOUR });
  const datesFor = async (lifetimeMs) =>
    checkKeyPair(await issueServingCertificate(brief, { names, now, lifetimeMs }), { now, ca: brief.cert });
  expect(await datesFor(2 * HOUR)).toEqual({ notBefore: now - HOUR, notAfter: now + 2 * HOUR });
  expect(await datesFor(9 * HOUR)).toEqual({ notBefore: now - HOUR, notAfter: now + 5 * HOUR });
});

test.each([
  { options: { names: [] }, want: '"names" is empty' },
  { options: { names: ["https://hook"] }, want: '"https://hook" is neither a DNS name nor an IP address' },
  { options: { names: ["hook:8443"] }, want: "neither a DNS name nor an IP address" },
  { options: { names: ["fe80::1%eth0"] }, want: "neither a DNS name nor an IP address" },
  { options: { names, lifetimeMs: NaN }, want: '"lifetimeMs" must be a positive number' },
  { options: { names, now: Date.UTC(2999, 0) }, want: "the CA's certificate expired at" },
  { issuer: () => foreign(), want: "the issuer is not a CA" },
  { issuer: () => foreign({ ca: true, algorithm: RSA }), want: "the CA's key must be P-256" },
  { issuer: async () => ({ ...authority, key: (await foreign()).key }), want: "the key does not belong" },
])("refuses to issue: $want", async ({ issuer = () => authority, options = { names }, want }) => {
  await expect(issueServingCertificate(await issuer(), options)).rejects.toThrow(want);
});
