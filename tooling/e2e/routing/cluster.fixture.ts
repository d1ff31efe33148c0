import { once } from "node:events";
import { createServer } from "node:https";
import { json } from "node:stream/consumers";
import { andThen, createHost } from "@pratique/core";
import { Engine } from "@pratique/engine";
import { HttpKubeClient, loadKubeconfig } from "@pratique/kube";
import { Registration } from "@pratique/registration";
import { issueAuthority, issueServingCertificate } from "@pratique/tls";
import { LiveCluster, provisionFor, SharedInformers } from "@pratique/watch-queue";
import { startWebhookServer } from "@pratique/webhook";
import { ControlPlane, eventually } from "../../control-plane/index.js";
import { CONFIGURATIONS } from "../fleet.fixture.js";

export const DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
export const VERSIONS = ["v1beta1", "v1", "v2"];

/** No test's policy may match this resource: it tells when the API server has taken up new webhooks. */
export const SENTINEL = { apiGroups: ["node.k8s.io"], apiVersions: ["*"], resources: ["*"], operations: ["*"] };

export const definitionOf = (kind, versions = VERSIONS, conversion = { strategy: "None" }) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `${kind.toLowerCase()}s.example.com` },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind, plural: `${kind.toLowerCase()}s` },
    conversion,
    versions: versions.map((name) => ({
      name,
      served: true,
      storage: name === "v1",
      subresources: { status: {}, scale: { specReplicasPath: ".spec.size", statusReplicasPath: ".status.size" } },
      schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
    })),
  },
});

/** Its objects say in `spec.shape` which version they have been converted to, which no renaming would do. */
async function startConversionWebhook(keyPair) {
  const server = createServer(keyPair, async (incoming, response) => {
    const { request, ...review } = await json(incoming);
    const { uid, objects, desiredAPIVersion: apiVersion } = request;
    const convertedObjects = objects.map((one) => ({ ...one, apiVersion, spec: { ...one.spec, shape: apiVersion } }));
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ ...review, response: { uid, convertedObjects, result: { status: "Success" } } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** A real API server, one registered replica whose plugins can be swapped, and a witness that gets requests as sent. */
export class Cluster {
  #calls = [];
  #witnessed = {};
  #edition = 0;

  static async start() {
    const cluster = new Cluster();
    await cluster.#start().catch(async (error) => {
      await cluster.stop();
      throw error;
    });
    return cluster;
  }

  async #start() {
    const plane = (this.plane = await ControlPlane.start());
    const authority = await issueAuthority();
    const keyPair = await issueServingCertificate(authority, { names: ["127.0.0.1"] });
    const at = (port, path) => ({ url: `https://127.0.0.1:${port}${path}`, caBundle: btoa(authority.cert) });
    this.converter = await startConversionWebhook(keyPair);
    const webhook = { conversionReviewVersions: ["v1"], clientConfig: at(this.converter.address().port, "/") };
    this.conversion = { strategy: "Webhook", webhook };

    const witness = (phase) => (request) => {
      this.#witnessed[phase] = request;
      return { findings: [] };
    };
    const admitter = { mutate: witness("mutate"), validate: witness("validate") };
    this.witness = await startWebhookServer({ port: 0, keyPair, admitter });
    for (const [i, phase] of ["mutate", "validate"].entries()) {
      const witnessing = {
        name: "witness.example.com",
        clientConfig: at(this.witness.port, `/${phase}`),
        rules: [{ apiGroups: ["*"], apiVersions: ["*"], resources: ["*/*"], operations: ["*"] }],
        matchConditions: [{ name: "the-test", expression: '"tester" in request.userInfo.groups' }],
        ...{ admissionReviewVersions: ["v1"], sideEffects: "None", timeoutSeconds: 30 },
      };
      // Mutating webhooks are called in the order of their configurations' names.
      await this.create(CONFIGURATIONS[i], { metadata: { name: "a-witness" }, webhooks: [witnessing] });
    }

    const client = (this.client = new HttpKubeClient(await loadKubeconfig(plane.kubeconfig)));
    this.life = new AbortController();
    const connection = { client, informers: new SharedInformers({ client }) };
    this.view = new LiveCluster(connection);
    this.host = createHost({ connection, cluster: this.view, signal: this.life.signal });
    this.engine = new Engine({ ...this.host, aroundLoad: (plugins, load) => this.registration.follow(plugins, load) });
    const recording = (phase) => (request, call) =>
      andThen(this.engine[phase](request, call), (verdict) => {
        if (request.userInfo.groups.includes("tester")) this.#calls.push({ phase, request, ...verdict });
        return verdict;
      });
    this.server = await startWebhookServer({
      port: 0,
      keyPair,
      admitter: { mutate: recording("mutate"), validate: recording("validate") },
      pathTokens: () => this.registration.tokens,
    });
    this.registration = new Registration(this.host, {
      target: `https://127.0.0.1:${this.server.port}`,
      workloads: "off",
      isReady: () => this.engine.isReady,
      onKeyPair: (issued) => this.server.setKeyPair(issued),
      timeoutSeconds: 30,
    });
  }

  /** Serves the plugins, and waits until the API server calls their webhooks and no others. */
  async serve(plugins) {
    const edition = this.#edition + 1;
    const match = { resourceRules: [SENTINEL], objectSelector: { matchLabels: { edition: `${edition}` } } };
    const policy = { name: "sentinel", match, mutate: () => [], validate: () => [] };
    const sentinel = { name: "sentinel", mutators: [policy], validators: [policy] };
    await this.engine.load([...plugins, sentinel, provisionFor(plugins, this.view)]);
    this.#edition = edition;
    const callsFor = async (value) => {
      const body = { metadata: { name: "sentinel", labels: { edition: `${value}` } }, handler: "runc" };
      return (await this.send("POST", "/apis/node.k8s.io/v1/runtimeclasses?dryRun=All", body)).calls.length;
    };
    await eventually(
      "the webhooks",
      async () => (await callsFor(edition)) === 2 && (await callsFor(edition - 1)) === 0,
    );
  }

  /** One request, with the calls that it caused, and what the witness got in each phase. */
  async send(method, path, body, groups = []) {
    [this.#calls, this.#witnessed] = [[], {}];
    const reply = await this.plane.request(method, path, body, {
      "impersonate-user": "ada",
      "impersonate-group": ["tester", "system:masters", ...groups],
      ...(method === "PATCH" && { "content-type": `application/${Array.isArray(body) ? "json" : "merge"}-patch+json` }),
    });
    return { ...reply, calls: this.#calls, asSent: this.#witnessed };
  }

  /** Waits for a kind that is not served yet. */
  create(path, body) {
    return eventually(`a new object at ${path}`, async () => {
      const { status, body: reply } = await this.plane.request("POST", path, body);
      if (status !== 201) throw new Error(reply.message ?? reply);
      return reply;
    });
  }

  async stop() {
    await this.registration?.stop();
    await this.engine?.stop();
    this.life?.abort();
    this.client?.close();
    await this.plane?.stop();
    this.converter?.close();
    await Promise.all([this.server?.close(), this.witness?.close()]);
  }
}
