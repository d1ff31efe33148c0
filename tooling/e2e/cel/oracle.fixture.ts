import { readFileSync } from "node:fs";
import { join } from "node:path";
import { apiVersionOf, guessPlural, kindOf, MemoryCluster } from "@pratique/core";
import { startWebhookServer } from "@pratique/webhook";
import { configMap, matching, mutating, rule, validating } from "../../../packages/cel-policy/src/policies.fixture.js";
import { ControlPlane, eventually } from "../../control-plane/index.js";
import { WITHOUT_MUTATING_PLUGINS } from "../../generate/webhook-spy.js";

const ADMISSION = "/apis/admissionregistration.k8s.io";
const POLICY_COLLECTIONS = [
  "v1/validatingadmissionpolicybindings",
  "v1/validatingadmissionpolicies",
  "v1beta1/mutatingadmissionpolicybindings",
  "v1beta1/mutatingadmissionpolicies",
];

/** The user whose requests are judged. */
export const ADA = { username: "ada", groups: ["system:masters", "system:authenticated"] };
const AS_ADA = { "impersonate-user": ADA.username, "impersonate-group": "system:masters" };

export function collectionOf(object) {
  const kind = kindOf(object);
  const { namespace } = object.metadata ?? {};
  const api = `${kind.group ? "/apis" : "/api"}/${apiVersionOf(kind)}`;
  return `${api}${namespace ? `/namespaces/${namespace}` : ""}/${guessPlural(kind.kind)}`;
}

/** The server's message less what it puts in front, which Pratique gives as the finding's `policy`. */
const bare = (message) =>
  message.replace(/^[^]*?(denied request|with binding '[^']*'): /, "").replace(/^denied request: /, "");

/** A real API server, and a `MemoryCluster` that holds the same objects. */
export class Oracle {
  cluster = new MemoryCluster();
  #installations = 0;
  #received;

  static async start() {
    const oracle = new Oracle();
    oracle.plane = await ControlPlane.start(WITHOUT_MUTATING_PLUGINS);
    await oracle.#recordRequests();
    return oracle;
  }

  async stop() {
    await this.plane.stop();
    await this.recorder.close();
  }

  async create(object) {
    const { status, body } = await this.plane.request("POST", collectionOf(object), object);
    if (status !== 201) throw new Error(`${object.kind} ${object.metadata.name}: ${body.message}`);
    this.cluster.put(body);
  }

  /** Replaces the server's policies, and waits until the new ones are in force. */
  async install(documents) {
    for (const collection of POLICY_COLLECTIONS) await this.plane.request("DELETE", `${ADMISSION}/${collection}`);
    // Policies and bindings reach admission in order, so once the last ones work, all do.
    const name = `last-${++this.#installations}`;
    const only = matching("configmaps", { resourceNames: [name] });
    const last = [
      ...mutating(name, { ...only, mutations: ["Object{data: {'a': 'mutated'}}"] }),
      ...validating(
        name,
        { ...only, validations: [{ expression: "object.data.a == '1'", message: name }] },
        { validationActions: ["Warn"] },
      ),
    ];
    for (const document of [...documents, ...last]) await this.create(document);
    await eventually("the policies", async () => (await this.apply(configMap(name))).warnings.includes(name));
  }

  /** The API server's reasons for refusing a document, each as `path: message`. */
  async lint(document) {
    const { status, body } = await this.plane.request("POST", `${collectionOf(document)}?dryRun=All`, document);
    if (status !== 201 && !body.details?.causes) throw new Error(body.message);
    return (body.details?.causes ?? []).map(({ field, message }) => `${field}: ${message}`);
  }

  /** A dry run by Ada. `request` is what a validating webhook got, if it came that far. */
  async send(method, path, body, headers = {}) {
    this.#received = undefined;
    // An exec has a query and no dry run. It ends after admission, since no Pod has a node.
    const url = path.includes("?") ? path : `${path}?dryRun=All`;
    const reply = await this.plane.request(method, url, body, { ...AS_ADA, ...headers });
    const denial = reply.status >= 400 ? bare(reply.body.message) : undefined;
    return { ...reply, denial, warnings: reply.warnings.map(bare), request: this.#received };
  }

  /** The server's mutating policies learn of a new CRD only at their next poll of its schemas. */
  async apply(object) {
    const attempt = () => this.send("POST", collectionOf(object), object);
    const isFinal = ({ denial }) => !denial?.includes("There can be a delay between when CustomResourceDefinitions");
    const first = await attempt();
    if (isFinal(first)) return first;
    return eventually("the CRD's schema", () => attempt().then((reply) => isFinal(reply) && reply));
  }

  async #recordRequests() {
    const validate = (request) => ((this.#received = request), { findings: [] });
    // The API server's own certificate is good for 127.0.0.1.
    const cert = readFileSync(this.plane.caFile, "utf8");
    const keyPair = { cert, key: readFileSync(join(this.plane.folder, "certs/apiserver.key"), "utf8") };
    this.recorder = await startWebhookServer({ admitter: { validate }, keyPair, port: 0 });
    const clientConfig = { url: `https://127.0.0.1:${this.recorder.port}/validate`, caBundle: btoa(cert) };
    await this.plane.request("POST", `${ADMISSION}/v1/validatingwebhookconfigurations`, {
      metadata: { name: "recorder" },
      webhooks: [
        {
          name: "recorder.pratique.dev",
          clientConfig,
          rules: [rule("*/*")],
          matchConditions: [{ name: "ada", expression: `request.userInfo.username == '${ADA.username}'` }],
          admissionReviewVersions: ["v1"],
          sideEffects: "None",
          timeoutSeconds: 30,
        },
      ],
    });
    await eventually("the webhook", async () => (await this.apply(configMap("first"))).request);
  }
}
