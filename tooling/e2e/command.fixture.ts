import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { parseJson, stringifyJson } from "@pratique/core";
import { eventually, run, terminate, tether } from "../control-plane/index.js";

export const root = fileURLToPath(new URL("../../", import.meta.url));
export const bin = join(root, "apps/cli/bin/pratique.js");
export const examples = join(root, "apps/examples");

/** Runs the built command to its end, with no colour unless `env` asks for it. */
export const pratique = (args, { env, ...options } = {}) =>
  run(process.execPath, [bin, ...args], { ...options, env: { FORCE_COLOR: "0", NO_COLOR: "", ...env } });

/** The exit status and the results of a command with `--output json`. */
export async function pratiqueJson(args, options) {
  const { status, stdout, stderr } = await pratique([...args, "--output", "json"], options);
  if (status === 2) throw new Error(stderr);
  return { status, stderr, results: parseJson(stdout, 1000).results };
}

/** A folder outside the checkout that holds the given files. Content that is no string or Buffer is saved as JSON. */
export function scratchFolder(files = {}) {
  const path = mkdtempSync(join(tmpdir(), "pratique-test-"));
  const write = (name, content) => {
    const file = join(path, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "string" || Buffer.isBuffer(content) ? content : stringifyJson(content));
    return file;
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return { path, write, remove: () => rmSync(path, { recursive: true, force: true }) };
}

/** Starts a Node program whose JSON log lines, on either stream, are collected in `logs`. */
export function startNode(args, { cwd, env } = {}) {
  const child = tether(spawn(process.execPath, args, { cwd, env: { ...process.env, ...env } }));
  const logs = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (line) => logs.push(line.startsWith("{") ? JSON.parse(line) : { msg: line }));
  }
  async function logged(msg) {
    const find = () => logs.find((line) => line.msg === msg);
    await eventually(`the log line "${msg}"`, () => find() ?? child.exitCode !== null).catch((cause) => {
      throw new Error(`it did not log "${msg}", but: ${JSON.stringify(logs.slice(-10))}`, { cause });
    });
    if (!find()) throw new Error(`it ended with status ${child.exitCode}: ${JSON.stringify(logs)}`);
    return find();
  }
  return { child, logs, logged, stop: (signal) => terminate(child, signal) };
}

/** Starts `pratique serve` on a free port, and waits until it serves. */
export async function startServe(args, options) {
  const server = startNode([bin, "serve", "--port", "0", ...args], options);
  const { port, metricsPort, caFile } = await server.logged("serving");
  return { ...server, port, metricsPort, caFile, stop: (signal = "SIGINT") => server.stop(signal) };
}

/** One HTTPS call to loopback on a fresh connection: a POST if there is a body. */
export async function callHttps({ port, ca }, path, body) {
  const method = body === undefined ? "GET" : "POST";
  const headers = { "content-type": "application/json" };
  const outgoing = request({ host: "127.0.0.1", port, path, method, headers, ca, agent: false });
  const [response] = await once(outgoing.end(typeof body === "object" ? stringifyJson(body) : body), "response");
  const content = await text(response);
  return { status: response.statusCode, body: content.startsWith("{") ? parseJson(content) : content };
}

export const reviewOf = (request) => ({ apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request });
