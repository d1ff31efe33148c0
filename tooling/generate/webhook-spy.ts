import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import {
  type AdmissionRequest,
  apiVersionOf,
  kindOf,
  type KubeObject,
  parseJson,
  ResourceCatalog,
  stringifyJson,
} from "@pratique/core";
import { type ControlPlane, eventually } from "../control-plane/index.js";

/** Leaves decoding and defaulting as the only steps that change an object on its way to a webhook. */
export const WITHOUT_MUTATING_PLUGINS = [
  "--disable-admission-plugins=DefaultIngressClass,DefaultStorageClass,DefaultTolerationSeconds,LimitRanger",
  "--disable-admission-plugins=Priority,RuntimeClass,StorageObjectInUseProtection,TaintNodesByCondition",
];

export interface WebhookSpy {
  /** What a mutating webhook is sent when this object is created. Throws if the request never gets that far. */
  see(object: KubeObject): Promise<KubeObject>;
  stop(): Promise<void>;
}

const CONFIGURATIONS = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations";
const DENIAL = "denied the request: ";

/** A webhook that refuses each dry run, and gives the object as its reason. Nothing is validated or stored. */
export async function startWebhookSpy(plane: ControlPlane): Promise<WebhookSpy> {
  // The API server's own certificate is good for 127.0.0.1.
  const cert = readFileSync(plane.caFile);
  const server = createServer({ cert, key: readFileSync(join(plane.folder, "certs/apiserver.key")) }, (call, reply) => {
    void text(call).then((body) => {
      const { request, ...review } = parseJson(body) as unknown as { request: AdmissionRequest };
      const status = { message: stringifyJson(request.object) };
      reply.setHeader("content-type", "application/json");
      reply.end(JSON.stringify({ ...review, response: { uid: request.uid, allowed: false, status } }));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await plane.request("POST", CONFIGURATIONS, {
    metadata: { name: "spy" },
    webhooks: [
      {
        name: "spy.pratique.dev",
        clientConfig: { url, caBundle: cert.toString("base64") },
        rules: [{ apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: ["CREATE"] }],
        matchConditions: [{ name: "dry-run", expression: "request.dryRun" }],
        admissionReviewVersions: ["v1"],
        sideEffects: "None",
        timeoutSeconds: 30,
      },
    ],
  });

  const catalog = new ResourceCatalog();
  async function see(object: KubeObject): Promise<KubeObject> {
    const kind = kindOf(object);
    const { resource = "", namespaced = false } = catalog.resourceOf(kind) ?? {};
    const prefix = `${kind.group ? "/apis" : "/api"}/${apiVersionOf(kind)}${namespaced ? "/namespaces/default" : ""}`;
    const { body } = await plane.request("POST", `${prefix}/${resource}?dryRun=All`, object);
    const { message = "" } = body as { message?: string };
    if (!message.includes(DENIAL)) throw new Error(`no webhook saw this ${kind.kind}: ${message}`);
    const seen = parseJson(message.slice(message.indexOf(DENIAL) + DENIAL.length)) as KubeObject;
    delete seen.metadata?.managedFields;
    return seen;
  }
  await eventually("the webhook", () => see({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "first" } }));

  return {
    see,
    async stop() {
      await plane.request("DELETE", `${CONFIGURATIONS}/spy`);
      server.close().closeAllConnections();
    },
  };
}
