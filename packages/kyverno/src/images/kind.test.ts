import { MemoryCluster } from "@pratique/core";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { createRequest, deleteRequest, pod, updateRequest } from "../../../core/src/requests.fixture.js";
import { FakeRegistry } from "../../../image-signatures/src/registry.fixture.js";
import { admitterOf, compile, document, lint, matching } from "../policies.fixture.js";

let registry: FakeRegistry;
let other: FakeRegistry;
let digest: string;
let signed: string;
let unsigned: string;

beforeEach(async () => {
  [registry, other] = await Promise.all([FakeRegistry.start(), FakeRegistry.start()]);
  registry.sign((digest = registry.push("signed", { config: { User: "app" } })));
  registry.push("unsigned");
  [signed, unsigned] = ["signed", "unsigned"].map((tag) => `${registry.host}/web:${tag}`);
});
afterEach(() => [registry, other].forEach((one) => one.stop()));

const PODS = matching("pods", { apiGroups: [""], apiVersions: ["v1"] });
const ALL = "(images.containers + images.initContainers + images.ephemeralContainers + images.imageVolumes)";
const attestor = (name, key, more = {}) => ({
  name,
  cosign: { key: { data: key }, ctlog: { insecureIgnoreTlog: true }, ...more },
});
const checking = (expression) => ({ validations: [{ expression, message: "not signed" }] });
const policy = (spec = {}, kind = "ImageValidatingPolicy", metadata = {}) =>
  document(
    kind,
    {
      ...PODS,
      matchImageReferences: [{ glob: "127.0.0.1:*/web*" }],
      attestors: [attestor("ci", registry.key)],
      ...checking(`${ALL}.all(i, verifyImageSignatures(i, [attestors.ci]) > 0)`),
      ...spec,
    },
    metadata,
  );
const containers = (...images) => images.map((image, i) => ({ name: `c${i}`, image }));
const podOf = (...images) => pod({}, { containers: containers(...images) });
const deploymentOf = (...images) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web", namespace: "shop" },
  spec: { template: { spec: { containers: containers(...images) } } },
});
const goDown = (one = registry) => (one.handler = (_, response) => response.writeHead(503).end());

/** Both phases, as the API server would call them. */
async function admit(policies, subject, cluster?) {
  const admitter = await admitterOf([policies].flat(), cluster);
  const request = subject.operation ? subject : createRequest(subject);
  const { findings, object = request.object } = await admitter.mutate(request);
  const all = findings.length > 0 ? findings : (await admitter.validate({ ...request, object })).findings;
  return { object, said: all.map(({ action, message }) => `${action}: ${message}`) };
}
const said = async (...args: Parameters<typeof admit>) => (await admit(...args)).said;

describe("admission", () => {
  test("pins a signed image with one look at its tag, and leaves other images alone", async () => {
    const outside = `${other.host}/tool:1`;
    expect(await admit(policy(), podOf(signed, outside, signed))).toEqual({
      object: podOf(`${signed}@${digest}`, outside, `${signed}@${digest}`),
      said: [],
    });
    expect(registry.requests.filter(({ url }) => url?.endsWith("/signed"))).toHaveLength(1);
    expect(other.requests).toEqual([]);
  });

  test("pins and judges a workload's template", async () => {
    expect(await admit(policy(), deploymentOf(signed))).toEqual({
      object: deploymentOf(`${signed}@${digest}`),
      said: [],
    });
    expect(await said(policy(), deploymentOf(unsigned))).toEqual(["deny: not signed"]);
  });

  test("denies an unsigned, a missing and a malformed image, even where failures are ignored", async () => {
    for (const image of [unsigned, `${signed}-not`, `${signed}!`]) {
      expect(await said(policy({ failurePolicy: "Ignore" }), podOf(signed, image))).toEqual(["deny: not signed"]);
    }
  });

  test("judges init containers, and ephemeral ones though the rule names only pods", async () => {
    expect(await said(policy(), pod({}, { initContainers: containers(unsigned) }))).toEqual(["deny: not signed"]);
    const running = podOf(unsigned);
    const debugged = (image) => pod({}, { ...running.spec, ephemeralContainers: containers(image) });
    const debug = (image) => updateRequest(running, debugged(image), { subResource: "ephemeralcontainers" });
    expect(await said(policy(), debug(unsigned))).toEqual(["deny: not signed"]);
    expect(await admit(policy(), debug(signed))).toEqual({ object: debugged(`${signed}@${digest}`), said: [] });
  });

  test("pins and judges an image volume, which a policy for containers alone does not let through", async () => {
    const mounting = (reference) =>
      pod({}, { containers: containers(`${signed}@${digest}`), volumes: [{ name: "tools", image: { reference } }] });
    expect(await admit(policy(), mounting(signed))).toEqual({ object: mounting(`${signed}@${digest}`), said: [] });
    expect(await said(policy(), mounting(unsigned))).toEqual(["deny: not signed"]);
    const forContainers = policy(checking("images.containers.all(i, verifyImageSignatures(i, [attestors.ci]) > 0)"));
    expect(await said(forContainers, mounting(unsigned))).toEqual([expect.stringContaining("no policy checked")]);
  });

  test("takes a newer attestation at once, if the one that is kept would deny", async () => {
    const scanned = policy({
      attestations: [{ name: "scan", intoto: { type: "scan" } }],
      ...checking(`images.containers.all(i, verifyAttestationSignatures(i, attestations.scan, [attestors.ci]) > 0 &&
        extractPayload(i, attestations.scan).predicate.clean)`),
    });
    const attest = (clean) => {
      const manifests = [registry.bundle(digest, "scan", { clean })];
      registry.files.set(`/v2/web/referrers/${digest}`, JSON.stringify({ manifests }));
    };
    const subject = podOf(`${signed}@${digest}`);
    attest(false);
    expect(await said(scanned, subject)).toEqual(["deny: not signed"]);
    expect(await said(scanned, subject)).toEqual(["deny: not signed"]);
    attest(true);
    expect(await said(scanned, subject)).toEqual([]);
    registry.requests.length = 0;
    expect(await said(scanned, subject)).toEqual([]);
    expect(registry.requests).toEqual([]);
  });

  test("reads a referrer's JSON, which is no proof that the image is signed", async () => {
    const artifact = registry.putManifest({ layers: [registry.putBlob('{"team":"shop"}')] });
    const manifests = [{ ...artifact, artifactType: "example/owner" }];
    registry.files.set(`/v2/web/referrers/${digest}`, JSON.stringify({ manifests }));
    const asking = (expression, required = false) =>
      policy({
        attestations: [{ name: "owner", referrer: { type: "example/owner" } }],
        validationConfigurations: { required },
        ...checking(`images.containers.all(i, ${expression})`),
      });
    const read = "extractPayload(i, attestations.owner).team == 'shop'";
    expect(await said(asking(read), podOf(signed))).toEqual([]);
    expect(await said(asking(read), podOf(unsigned))).toEqual([expect.stringContaining("there is no artifact")]);
    expect(await said(asking(read, true), podOf(signed))).toEqual([expect.stringContaining("is not verified")]);
    const verify = "verifyAttestationSignatures(i, attestations.owner, [attestors.ci]) > 0";
    expect(await said(asking(verify), podOf(signed))).toEqual([expect.stringContaining("owner is a referrer")]);
  });

  test("asks nothing about a verified digest, though one attestor did not sign it", async () => {
    const rotating = policy({
      attestors: [attestor("old", other.key), attestor("ci", registry.key)],
      ...checking("images.containers.all(i, verifyImageSignatures(i, [attestors.old, attestors.ci]) == 1)"),
    });
    const { object } = await admit(rotating, podOf(signed));
    registry.requests.length = 0;
    expect(await said(rotating, object)).toEqual([]);
    expect(registry.requests).toEqual([]);
  });

  test("admits an image as soon as it has been signed", async () => {
    expect(await said(policy(), podOf(unsigned))).toEqual(["deny: not signed"]);
    registry.sign(registry.push("unsigned"));
    expect(await said(policy(), podOf(unsigned))).toEqual([]);
  });

  test("leaves alone what an exception names", async () => {
    const policyRefs = [{ kind: "ImageValidatingPolicy", name: "p" }];
    const exception = (more) => document("PolicyException", { policyRefs, ...more }, { namespace: "pratique-system" });
    for (const more of [{}, { images: [unsigned] }]) {
      expect(await admit([policy(), exception(more)], podOf(unsigned))).toEqual({ object: podOf(unsigned), said: [] });
    }
    expect(await said([policy(), exception({ images: [signed] })], podOf(unsigned))).toEqual(["deny: not signed"]);
  });

  test("verifyDigest wants a digest, if nothing adds one", async () => {
    const unpinning = (verifyDigest) => policy({ validationConfigurations: { mutateDigest: false, verifyDigest } });
    expect(await said(unpinning(true), podOf(signed))).toEqual([`deny: image ${signed} does not have a digest`]);
    expect(await admit(unpinning(false), podOf(signed))).toEqual({ object: podOf(signed), said: [] });
  });

  test("required takes the word of a cluster's other policy, but not of a namespaced one", async () => {
    const catchAll = policy(checking("true"), "ImageValidatingPolicy", { name: "all" });
    const refusal = [
      `deny: image ${signed}@${digest} is not verified: no policy checked its signatures or attestations`,
    ];
    expect(await said(catchAll, podOf(signed))).toEqual(refusal);
    expect(await said([catchAll, policy()], podOf(signed))).toEqual([]);
    expect(
      await said([policy({}, "NamespacedImageValidatingPolicy", { namespace: "shop" }), catchAll], podOf(signed)),
    ).toEqual(refusal);
    expect(
      await said(policy({ ...checking("true"), validationConfigurations: { required: false } }), podOf(signed)),
    ).toEqual([]);
  });

  test("reads attestations, metadata, a computed key and images of another kind", async () => {
    const manifests = [registry.bundle(digest, "https://cyclonedx.org/bom", { bomFormat: "CycloneDX" })];
    registry.files.set(`/v2/web/referrers/${digest}`, JSON.stringify({ manifests }));
    const forConfigMaps = (expression) =>
      policy({
        ...matching("configmaps"),
        validationConfigurations: { verifyDigest: false },
        images: [{ name: "own", expression: "[object.data.image]" }],
        variables: [{ name: "key", expression: "object.data.key" }],
        attestors: [attestor("ci", undefined, { key: { expression: "variables.key" } })],
        attestations: [{ name: "sbom", intoto: { type: "cyclonedx" } }],
        ...checking(`images.own.all(i, ${expression})`),
      });
    const configMap = (key) => ({
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "c" },
      data: { image: signed, key },
    });
    const verified = "verifyAttestationSignatures(i, attestations.sbom, [attestors.ci]) > 0";
    const read = "extractPayload(i, attestations.sbom).predicate.bomFormat == 'CycloneDX'";
    const all = forConfigMaps(`${verified} && ${read} && getImageData(i).config.config.User == 'app'`);
    expect(await said(all, configMap(registry.key))).toEqual([]);
    expect(await said(all, configMap(other.key))).toEqual(["deny: not signed"]);
    expect(await said(forConfigMaps(read), configMap(registry.key))).toEqual([
      expect.stringContaining("has not verified sbom"),
    ]);
  });

  test.each([
    ["docker.io/library/*", "nginx"],
    ["nginx:*", "index.docker.io/library/nginx"],
    ["example.test/{web,api}:v?", "EXAMPLE.test:443/api:v1"],
    ["example.test/api:*", "example.test.:00443/api:v1"],
    ["example.test:5000/*", "example.test:05000/api"],
    ["example.test:443/api:*", "example.test/api"],
    ["example.test/web:[0-9]", `example.test/web:1@sha256:${"0".repeat(64)}`],
  ])("the glob %s selects %s", async (glob, image) => {
    const counting = policy({
      matchImageReferences: [{ glob }],
      validationConfigurations: { mutateDigest: false },
      validations: [{ expression: "false", messageExpression: "images.containers.join(' ')" }],
    });
    expect(await said(counting, podOf("example.test/web:12", image, "shop/nginx"))).toEqual([`deny: ${image}`]);
  });
});

describe("a registry that is down", () => {
  test.each([
    { spec: {}, action: "deny" },
    { spec: { failurePolicy: "Ignore" } },
    { spec: { validationActions: ["Warn"] }, action: "warn" },
  ])("under $spec", async ({ spec, action }) => {
    goDown();
    const message = `${action}: image ${signed} could not be looked up: ${registry.host} answered with status 503`;
    expect(await said(policy(spec), podOf(signed))).toEqual(action ? [expect.stringContaining(message)] : []);
  });

  test("does not excuse an unsigned image of another registry", async () => {
    goDown(other);
    expect(await said(policy({ failurePolicy: "Ignore" }), podOf(`${other.host}/web:1`, unsigned))).toEqual([
      "deny: not signed",
    ]);
  });

  test("blocks no update that leaves the images alone, and no deletion", async () => {
    goDown();
    for (const make of [podOf, deploymentOf]) {
      const pinned = make(`${signed}@${digest}`);
      expect(await admit(policy(), updateRequest(make(unsigned), make(unsigned)))).toEqual({
        object: make(unsigned),
        said: [],
      });
      expect(await admit(policy(), updateRequest(pinned, make(signed)))).toEqual({ object: pinned, said: [] });
      expect(await said(policy(), deleteRequest(pinned))).toEqual([]);
      expect(await said(policy(), updateRequest(pinned, make(unsigned)))).toHaveLength(1);
    }
  });
});

describe("pull Secrets", () => {
  const secretIn = (namespace) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "pull", namespace },
    stringData: {
      ".dockerconfigjson": JSON.stringify({ auths: { [registry.host]: { username: "u", password: "p" } } }),
    },
  });
  const credentials = { secrets: ["pull"] };
  const twin = (spec) => policy(spec, "NamespacedImageValidatingPolicy", { namespace: "shop" });

  test("come from Pratique's namespace, or from a namespaced policy's own", async () => {
    registry.handler = ({ headers }, response, serve) =>
      headers.authorization ? serve() : response.writeHead(401).end();
    const [ours, theirs] = ["pratique-system", "shop"].map((namespace) => new MemoryCluster([secretIn(namespace)]));
    const { object, said: first } = await admit(policy({ credentials }), podOf(signed), ours);
    expect(first).toEqual([]);
    expect(await said(twin({ credentials }), object, ours)).toEqual([expect.stringContaining("refused access")]);
    expect(await said(twin({ credentials }), object, theirs)).toEqual([]);
  });

  test("are the only Secrets that the policy needs", async () => {
    const { plugins } = await compile([policy({ credentials }), twin({ credentials })]);
    const need = { kind: { group: "", version: "v1", kind: "Secret" }, verbs: ["get"], resourceNames: ["pull"] };
    expect(plugins.map(({ needs }) => needs)).toEqual([
      [{ ...need, inOwnNamespace: true }],
      [{ ...need, namespaces: ["shop"] }],
    ]);
  });

  test("of another namespace, and files, are refused to a namespaced policy", async () => {
    const attestors = [attestor("ci", registry.key, { tuf: { root: { path: "root.json" } } })];
    expect(await lint(twin({ credentials: { secrets: ["other/pull"] }, attestors }))).toMatchObject([
      { path: "spec.credentials.secrets[0]", message: expect.stringContaining("cannot reach secrets in other") },
      { path: "spec.attestors[0].cosign.tuf" },
    ]);
  });
});

test.each([
  [{ notary: { certs: { value: "x" } } }, "notary", "Notary is not supported"],
  [{ cosign: { key: { kms: "awskms:///alias/ci" } } }, "cosign.key.kms", "KMS keys are not supported"],
  [{ cosign: { key: { data: "cosign.pub" } } }, "cosign.key.data", "is not a public key"],
  [{ cosign: { keyless: { identities: [{ issuer: "a" }] } } }, "cosign.keyless.identities[0].subject", "give subject"],
  [{ cosign: {} }, "cosign", "exactly one of key, keyless and certificate"],
])("lint refuses the attestor %j", async (given, path, message) => {
  expect(await lint(policy({ attestors: [{ name: "ci", ...given }] }))).toEqual([
    { severity: "error", path: `spec.attestors[0].${path}`, message: expect.stringContaining(message) },
  ]);
});

describe("image.GetMetadata", () => {
  const asUser = (spec = {}) =>
    document("ValidatingPolicy", {
      ...PODS,
      validations: [{ expression: "false", messageExpression: "string(variables.data.config.config.User)" }],
      variables: [{ name: "data", expression: "image.GetMetadata(object.spec.containers[0].image)" }],
      ...spec,
    });

  test("asks the registry, or a test's context", async () => {
    expect(await said(asUser(), podOf(signed))).toEqual(["deny: app"]);
    const data = { config: { config: { User: "given" } } };
    const cluster = new MemoryCluster([
      { apiVersion: "cli.kyverno.io/v1alpha1", kind: "ImageData", metadata: { name: signed }, data },
    ]);
    expect(await said(asUser(), podOf(signed), cluster)).toEqual(["deny: given"]);
  });

  test("follows failurePolicy in an outage", async () => {
    goDown();
    const validations = [{ expression: "variables.data.tag == 'signed'" }];
    expect(await said(asUser({ validations }), podOf(signed))).toEqual([expect.stringMatching(/^deny: .*status 503/)]);
    expect(await said(asUser({ validations, failurePolicy: "Ignore" }), podOf(signed))).toEqual([]);
  });
});
