import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ControlPlane, eventually, freePort, hasPrograms } from "../../control-plane/index.js";
import { pratique, pratiqueJson, scratchFolder, startServe } from "../command.fixture.js";
import { kubeconfigFor } from "../replicas.fixture.js";
import { Cosign, hasCosign } from "./cosign.fixture.js";
import { signedImagesPolicy } from "./policy.fixture.js";
import { TestRegistry } from "./registry.fixture.js";

const PODS = "/api/v1/namespaces/default/pods";
const MERGE = { "content-type": "application/merge-patch+json" };

const podOf = (name, image) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name },
  spec: { containers: [{ name: "web", image }] },
});
const deploymentOf = (name, image) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name },
  spec: {
    selector: { matchLabels: { name } },
    template: { metadata: { labels: { name } }, spec: podOf(name, image).spec },
  },
});

describe.skipIf(!hasCosign())("signed images, in a registry that wants a password", () => {
  let registry, cosign, scratch, key, signed, pinned, unsigned, secret, policy;

  beforeAll(async () => {
    cosign = new Cosign();
    [registry, key] = await Promise.all([TestRegistry.start(), cosign.generateKey("ci")]);
    [signed, unsigned] = ["signed", "unsigned"].map((tag) => `${registry.host}/web:${tag}`);
    pinned = `${signed}@${await registry.push("web:signed")}`;
    await registry.push("web:unsigned");
    await cosign.sign(signed, "ci", "bundle");
    registry.intercept = ({ headers }, response, pass) =>
      headers.authorization === `Basic ${btoa("ann:s3cret")}`
        ? pass()
        : response.writeHead(401, { "www-authenticate": "Basic" }).end();

    const config = JSON.stringify({ auths: { [registry.host]: { username: "ann", password: "s3cret" } } });
    const metadata = { name: "pull", namespace: "pratique-system" };
    secret = {
      apiVersion: "v1",
      kind: "Secret",
      metadata,
      type: "kubernetes.io/dockerconfigjson",
      data: { ".dockerconfigjson": btoa(config) },
    };
    scratch = scratchFolder({ "docker/config.json": config });
    const own = { credentials: { secrets: ["pull"] }, webhookConfiguration: { timeoutSeconds: 8 } };
    policy = scratch.write("policy.json", signedImagesPolicy(registry.host, key, own));
  });
  afterAll(async () => {
    await registry.stop();
    cosign.stop();
    scratch.remove();
  });

  const save = (name, ...items) => scratch.write(name, { apiVersion: "v1", kind: "List", items });

  test("check pins and denies, with the Secret from the cluster's files", async () => {
    const inputs = save(
      "inputs.json",
      podOf("a", signed),
      podOf("b", unsigned),
      deploymentOf("c", signed),
      deploymentOf("d", unsigned),
    );
    const { status, results } = await pratiqueJson([
      "check",
      inputs,
      "--policies",
      policy,
      "--cluster",
      save("cluster.json", secret),
    ]);
    expect(status).toBe(1);
    expect(results).toMatchObject([
      { allowed: true, patch: [{ op: "replace", path: "/spec/containers/0/image", value: pinned }] },
      { allowed: false, denials: [{ policy: "signed", message: "not signed" }] },
      {
        allowed: true,
        patch: [{ path: "/spec/template/spec/containers/0/image", value: pinned }],
        pods: { allowed: true },
      },
      { allowed: false, denials: [{ message: "not signed" }] },
    ]);
  });

  test("in the mode warn nothing is pinned or denied, and each finding is given once", async () => {
    const inputs = save("warned.json", podOf("a", signed));
    const args = ["check", inputs, "--policies", policy, "--mode", "warn"];
    const withConfig = (folder) => pratiqueJson(args, { env: { DOCKER_CONFIG: join(scratch.path, folder) } });
    const [reached, refused] = await Promise.all([withConfig("docker"), withConfig("none")]);
    const warned = (text) => [{ allowed: true, patch: [], warnings: [{ message: expect.stringContaining(text) }] }];
    expect(reached.results).toMatchObject(warned("would"));
    expect(refused.results).toMatchObject(warned("refused access"));
  });

  test("an action calls verifyImage, with Docker's config", async () => {
    const module = `import { a, Capability, verifyImage } from "pratique";
      export const images = new Capability({ name: "images" });
      images.When(a.Pod).IsCreated().Validate(async (request) => {
        const { verified, reason } = await verifyImage(request.Raw.spec.containers[0].image, ${JSON.stringify({ key, insecureIgnoreTlog: true })});
        return verified ? request.Approve() : request.Deny(reason);
      });`;
    const args = [
      "check",
      save("pods.json", podOf("a", signed), podOf("b", unsigned)),
      "--policies",
      scratch.write("images.ts", module),
    ];
    const { results } = await pratiqueJson(args, { env: { DOCKER_CONFIG: join(scratch.path, "docker") } });
    expect(results).toMatchObject([{ allowed: true }, { denials: [{ message: "it has no signature" }] }]);
  });

  test.skipIf(!hasPrograms())(
    "a server with worker threads does the same, with the rights that build grants",
    async () => {
      const out = join(scratch.path, "dist");
      const [plane, port, built] = await Promise.all([
        ControlPlane.start(),
        freePort(),
        pratique(["build", "--policies", policy, "--image", "pratique:test", "--out", out]),
      ]);
      onTestFinished(() => plane.stop());
      expect(built).toMatchObject({ status: 0 });
      const create = (object, path = PODS) => plane.request("POST", path, object);
      await create({ metadata: { name: "default" } }, "/api/v1/namespaces/default/serviceaccounts");
      expect(await create(podOf("older", unsigned))).toMatchObject({ status: 201 });
      expect(await plane.kubectl(["apply", "--server-side", "-f", join(out, "manifests")])).toMatchObject({
        status: 0,
      });
      await create(secret, "/api/v1/namespaces/pratique-system/secrets");
      const kubeconfig = scratch.write(
        "kubeconfig",
        kubeconfigFor(plane, { as: "system:serviceaccount:pratique-system:pratique" }),
      );
      const connection = [
        "--kubeconfig",
        kubeconfig,
        "--port",
        String(port),
        "--register",
        `https://127.0.0.1:${port}`,
      ];
      const replica = await startServe(["--policies", policy, "--no-tenants", "--drain-seconds", "0", ...connection]);
      onTestFinished(() => replica.stop());
      const tryPod = async (image) => (await create(podOf("try", image), `${PODS}?dryRun=All`)).body;
      await eventually("both webhooks", async () => {
        const answers = await Promise.all([tryPod(unsigned), tryPod(signed)]);
        const wanted = [
          { message: expect.stringContaining("not signed") },
          { spec: { containers: [{ image: pinned }] } },
        ];
        expect(answers).toMatchObject(wanted);
        return true;
      });

      registry.requests = [];
      const created = await Promise.all(Array.from({ length: 20 }, (_, i) => create(podOf(`web-${i}`, pinned))));
      expect(created.map(({ status }) => status)).toEqual(Array(20).fill(201));
      expect(registry.requests).toEqual([]);

      const debug = (image) =>
        plane.request(
          "PATCH",
          `${PODS}/older/ephemeralcontainers`,
          { spec: { ephemeralContainers: [{ name: "debug", image }] } },
          MERGE,
        );
      expect((await debug(unsigned)).body.message).toContain("not signed");
      expect((await debug(signed)).body.spec).toMatchObject({
        containers: [{ image: unsigned }],
        ephemeralContainers: [{ image: pinned }],
      });

      registry.intercept = () => undefined;
      const [hung, relabelled, cached] = await Promise.all([
        tryPod(signed),
        plane.request("PATCH", `${PODS}/older`, { metadata: { labels: { team: "shop" } } }, MERGE),
        create(podOf("cached", pinned)),
      ]);
      expect(hung.message).toContain(`the lookup in ${registry.host} took over 4000 ms`);
      expect([relabelled.status, cached.status]).toEqual([200, 201]);
    },
  );
});
