import { once } from "node:events";
import { request } from "node:https";
import { text } from "node:stream/consumers";
import { connect } from "node:tls";
import { parseJson, silentLogger, stringifyJson } from "@pratique/core";
import { issueAuthority, issueServingCertificate } from "@pratique/tls";
import { onTestFinished } from "vitest";
import { startWebhookServer } from "./index.js";

export const authority = await issueAuthority();
export const keyPair = await issueServingCertificate(authority, { names: ["127.0.0.1"] });
export const UID = "0f4c2b1e-7d52-4a8e-9d3c-5b6a7c8d9e0f";

export function review(changes = {}) {
  return stringifyJson({
    kind: "AdmissionReview",
    apiVersion: "admission.k8s.io/v1",
    request: {
      uid: UID,
      kind: { group: "", version: "v1", kind: "ConfigMap" },
      resource: { group: "", version: "v1", resource: "configmaps" },
      name: "settings",
      namespace: "shop",
      operation: "CREATE",
      userInfo: { username: "ada" },
      object: { metadata: { name: "settings" } },
      ...changes,
    },
  });
}

export const reviewOfSize = (bytes) =>
  review({ object: { data: "x".repeat(bytes - review({ object: { data: "" } }).length) } });

export const allow = () => ({ findings: [] });
export const deny = (message, more = {}) => ({ policy: "rule", action: "deny", message, ...more });

/** A server that lasts for one test, and gives both phases to `admit`. */
export async function serve(admit = allow, options = {}) {
  const lines = [];
  const log = { ...silentLogger };
  for (const level of ["trace", "debug", "info", "warn", "error"]) {
    log[level] = (fields, message) => lines.push({ level, message, ...fields });
  }
  const admitter = { mutate: admit, validate: admit };
  const server = await startWebhookServer({ admitter, keyPair, port: 0, log, ...options });
  onTestFinished(() => server.close());

  const open = (path, more = {}) =>
    request({ host: "127.0.0.1", port: server.port, path, method: "POST", ca: authority.cert, agent: false, ...more });
  return {
    server,
    lines,
    open,
    get: (path, more = {}) => replyTo(open(path, { method: "GET", ...more }).end()),
    post: (path, body = review(), more = {}) => replyTo(open(path, keptAlive(more)).end(body)),
    /** Promises `length` bytes and sends only `part`. */
    postPart(path, length, part) {
      const outgoing = open(path, keptAlive({ headers: { "content-length": length } }));
      outgoing.on("error", () => undefined).flushHeaders();
      outgoing.write(part);
      return outgoing;
    },
    async connect() {
      const socket = connect({ host: "127.0.0.1", port: server.port, ca: authority.cert });
      await once(socket, "secureConnect");
      return socket.on("error", () => undefined).resume();
    },
    async metric(series) {
      const line = (await server.registry.metrics()).split("\n").find((text) => text.startsWith(`${series} `));
      return line && Number(line.slice(series.length));
    },
  };
}

const keptAlive = (more) => ({ ...more, headers: { connection: "keep-alive", ...more.headers } });

export async function replyTo(outgoing) {
  const [incoming] = await once(outgoing, "response");
  outgoing.on("error", () => undefined);
  const body = await text(incoming);
  const json = incoming.headers["content-type"] === "application/json" ? parseJson(body) : undefined;
  return { status: incoming.statusCode, headers: incoming.headers, body, json, response: json?.response };
}
