import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseJson, stringifyJson } from "@pratique/core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { examples, pratiqueJson, scratchFolder, startServe } from "./command.fixture.js";

const MORE_POLICIES = `
import { a, Capability } from "pratique";

export const more = new Capability({ name: "more" });

more.When(a.Pod).IsUpdated().WithLabel("owner").Validate(({ Raw, OldResource, Approve, Deny }) =>
  Raw.metadata.labels?.owner === OldResource.metadata.labels?.owner ? Approve() : Deny("the owner may not change"));

more.When(a.Pod).IsConnected().OnSubresource("exec").InNamespace("shop").Validate(({ Raw, Deny }) =>
  Deny("no " + Raw.command.join(" ") + " in the shop"));

more.When(a.ConfigMap).IsCreated().WithName("stamped").Mutate(({ SetLabel }) => SetLabel("stamp", "created"));

more.When(a.Pod).IsCreated().WithName("exact").Mutate(({ Raw }) => {
  Raw.spec.tolerations.unshift({ key: "first", operator: "Exists" });
});
`;

describe.skipIf(!hasPrograms())("a real API server calls pratique serve", () => {
  const folder = scratchFolder({ "more.ts": MORE_POLICIES });
  const policies = ["--policies", join(examples, "policies"), "--policies", folder.path];
  const manifest = (name) => readFileSync(join(examples, "manifests", name), "utf8");
  const inShop = (apiVersion, kind, name, rest) => ({
    apiVersion,
    kind,
    metadata: { name, namespace: "shop" },
    ...rest,
  });
  const containers = [{ name: "web", image: "web:1" }];
  let plane, server;

  const kubectl = (...args) => plane.kubectl(["--namespace", "shop", ...args]);
  const apply = (object) =>
    plane.kubectl(["apply", "-f", "-"], typeof object === "string" ? object : stringifyJson(object));
  const stored = async (resource) => parseJson((await kubectl("get", resource, "-o", "json")).stdout);
  const offline = async (...inputs) => {
    const input = inputs.map((one) => (typeof one === "string" ? one : stringifyJson(one))).join("\n---\n");
    return (await pratiqueJson(["check", "-", "--show-secrets", "--no-built-in", ...policies], { input })).results.at(
      -1,
    );
  };

  /** kubectl fails with the policy's name and reason, and `check` gives the same ones. */
  function expectSameDenial(online, result, message) {
    expect(online).toMatchObject({ status: 1, stderr: expect.stringContaining(`denied the request: ${message}`) });
    expect(result.denials.map(({ policy, message }) => `${policy}: ${message}`)).toEqual([message]);
  }

  beforeAll(async () => {
    // The admission plugins, which have tests of their own, are left out on both sides.
    const flags = ["--disable-admission-plugins=DefaultTolerationSeconds,Priority"];
    [plane, server] = await Promise.all([ControlPlane.start(flags), startServe(policies)]);
    await plane.kubectl(["create", "namespace", "shop"]);
    for (const [kind, path] of [
      ["Mutating", "mutate"],
      ["Validating", "validate"],
    ]) {
      const webhook = {
        name: `${path}.pratique.dev`,
        admissionReviewVersions: ["v1"],
        sideEffects: "None",
        clientConfig: {
          url: `https://127.0.0.1:${server.port}/${path}`,
          caBundle: readFileSync(server.caFile, "base64"),
        },
        namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": "shop" } },
        rules: [
          { apiGroups: ["", "apps"], apiVersions: ["*"], operations: ["*"], resources: ["*/*"], scope: "Namespaced" },
        ],
      };
      const type = { apiVersion: "admissionregistration.k8s.io/v1", kind: `${kind}WebhookConfiguration` };
      expect(await apply({ ...type, metadata: { name: "pratique" }, webhooks: [webhook] })).toMatchObject({
        status: 0,
      });
    }
    await eventually("the webhooks", async () => {
      const dryRun = (name) => plane.kubectl(["apply", "--dry-run=server", "-o", "json", "-f", "-"], manifest(name));
      return (await dryRun("debug.yaml")).status === 1 && (await dryRun("web.yaml")).stdout.includes("succeeded");
    });
  });

  afterAll(async () => {
    await Promise.all([plane?.stop(), server?.stop()]);
    folder.remove();
  });

  test("a bad Pod is refused with a clear reason", async () => {
    const bad = manifest("debug.yaml");
    expectSameDenial(
      await apply(bad),
      await offline(bad),
      "pod-rules/no-privileged: the container shell may not be privileged",
    );
    expect((await kubectl("get", "pod/debug")).stderr).toContain("NotFound");
  });

  test("a good Pod is stored mutated", async () => {
    expect(await apply(manifest("web.yaml"))).toMatchObject({ status: 0, stderr: "" });
    const [pod, { allowed, object }] = await Promise.all([stored("pod/web"), offline(manifest("web.yaml"))]);
    expect(pod.spec.containers[0].securityContext).toEqual({ runAsNonRoot: true });
    expect(pod.metadata.annotations).toMatchObject({ "status.pratique.dev/pod-rules": "succeeded" });
    expect([allowed, object.spec]).toEqual([true, pod.spec]);
  });

  test("a Secret's text is mutated, and its binary data keeps its bytes", async () => {
    const keystore = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)).toString("base64");
    const secret = inShop("v1", "Secret", "keys", { data: { keystore }, stringData: { token: "sésame\n" } });
    expect(await apply(secret)).toMatchObject({ status: 0 });
    const data = { keystore, token: Buffer.from("sésame").toString("base64") };
    expect([(await stored("secret/keys")).data, (await offline(secret)).object.data]).toEqual([data, data]);
  });

  test("an UPDATE that drops a guarded label is refused, and another is stored", async () => {
    const pod = (labels) => ({
      ...inShop("v1", "Pod", "owned", { spec: { containers } }),
      metadata: { name: "owned", namespace: "shop", labels },
    });
    const [first, relabelled, disowned] = [
      pod({ owner: "ada" }),
      pod({ owner: "ada", tier: "web" }),
      pod({ tier: "web" }),
    ];
    expect(await apply(first)).toMatchObject({ status: 0 });
    expect(await apply(relabelled)).toMatchObject({ status: 0 });
    expect((await offline(first, relabelled)).allowed).toBe(true);
    expectSameDenial(
      await apply(disowned),
      await offline(first, relabelled, disowned),
      "more/validate-1: the owner may not change",
    );
  });

  test("applying again keeps and drops the same labels offline as in the cluster", async () => {
    const applied = [];
    for (const labels of [{ kept: "1", dropped: "1" }, { kept: "2" }, undefined]) {
      applied.push({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "stamped", namespace: "shop", labels } });
      await apply(applied.at(-1));
      const wanted = (await stored("configmap/stamped")).metadata.labels;
      expect(wanted).toEqual(labels && { ...labels, stamp: "created" });
      expect((await offline(...applied)).object.metadata.labels).toEqual(wanted);
    }
  });

  test("YAML is read as kubectl reads it", async () => {
    const yaml = `apiVersion: example.com/v1
kind: Sample
metadata: { name: sample, namespace: shop }
numbers: [0644, 0o17, 0x1F, 0b11, -0b11, 1_000, -010, +7, 089, 1.10, .5, 5., 1e3, 1e999, 0x, _1, 9007199254740993]
words: [yes, No, ON, off, y, N, True, yEs, "yes", ~, Null, nULL, =, <<]
text: [2024-01-31, 2024-01-31T10:00:00Z, 2024-01-31 10:00:00, "1:30", 1.2.3, 10Gi, !!str 1, !!int "2", !!binary aGk=]
time: 1:30
keys: { on: 1, 0x10: 2, 1.5: 3, twice: 1, twice: 2 }
base: &base { p: 1, q: 1 }
more: &more { p: 2, r: 2 }
merged:
  - { <<: [*base, *more], q: 3 }
  - { q: 3, <<: *base }
folded: >-
  one
  two
`;
    const read = await plane.kubectl(["patch", "--local", "--type=merge", "--patch={}", "-o", "json", "-f", "-"], yaml);
    expect(read.stderr).toBe("");
    expect((await offline(yaml)).object).toEqual(parseJson(read.stdout));
  });

  test("a DELETE is refused with its code, alone or in a collection", async () => {
    await kubectl("create", "configmap", "precious");
    await kubectl("label", "configmap/precious", "protected=true");
    const { status, stderr } = await kubectl("delete", "configmap/precious");
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/\(Conflict\).*guard-rails\/keep-protected: remove the label/),
    ]);
    expect((await plane.request("DELETE", "/api/v1/namespaces/shop/configmaps")).status).toBe(409);

    await kubectl("label", "configmap/precious", "protected-");
    expect(await kubectl("delete", "configmap/precious")).toMatchObject({ status: 0 });
  });

  test("kubectl scale meets the replica limit", async () => {
    await kubectl("create", "deployment", "web", "--image", "web:1");
    expect(await kubectl("scale", "deployment/web", "--replicas", "10")).toMatchObject({ status: 0 });
    expect((await kubectl("scale", "deployment/web", "--replicas", "11")).stderr).toContain(
      "guard-rails/replica-limit: at most 10 replicas are allowed",
    );
    expect((await stored("deployment/web")).spec.replicas).toBe(10);
  });

  test("exec, and a container added through its subresource, are judged too", async () => {
    await apply(inShop("v1", "Pod", "target", { spec: { containers } }));
    expect((await kubectl("exec", "target", "--", "sh")).stderr).toContain("more/validate-2: no sh in the shop");
    expect(
      (await kubectl("debug", "target", "--image", "busybox", "--container", "root", "--profile", "sysadmin")).stderr,
    ).toContain("the container root may not be privileged");
  });

  test("an integer above 2^53 keeps its digits when a mutation shifts its list", async () => {
    const toleration = { key: "slow", operator: "Exists", effect: "NoExecute", tolerationSeconds: 2n ** 53n + 1n };
    const pod = inShop("v1", "Pod", "exact", { spec: { containers, tolerations: [toleration] } });
    const tolerations = [{ key: "first", operator: "Exists" }, toleration];
    expect((await plane.request("POST", "/api/v1/namespaces/shop/pods", pod)).body.spec.tolerations).toEqual(
      tolerations,
    );
    expect((await offline(pod)).object.spec.tolerations).toEqual(tolerations);
  });

  test("the log has a line for each denial, none for what is allowed, and no Secret", () => {
    const [serving, ...rest] = server.logs;
    expect(serving.msg).toBe("serving");
    expect(new Set(rest.map(({ msg }) => msg))).toEqual(new Set(["denied"]));
    expect(JSON.stringify(rest)).not.toMatch(/sésame|c8Opc2FtZQ/);
  });
});
