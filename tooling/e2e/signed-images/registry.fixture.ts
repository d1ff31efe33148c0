import { type ChildProcess, spawn } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { eventually, findTool, freePort, terminate, tether } from "../../control-plane/index.js";

/** Answers a request in the registry's place, or calls `pass` to send it on, perhaps to another path. */
export type Interceptor = (request: IncomingMessage, response: ServerResponse, pass: (path?: string) => void) => void;

export interface Layer {
  mediaType: string;
  content: string;
  annotations?: Record<string, string>;
}

export const MANIFEST = "application/vnd.oci.image.manifest.v1+json";
export const INDEX = "application/vnd.oci.image.index.v1+json";

export const sha256 = (content: string | Buffer): string => createHash("sha256").update(content).digest("hex");

export async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** `crane registry serve`, behind a proxy that records requests and lets a test step in. */
export class TestRegistry {
  /** Those that came through `host`. */
  requests: string[] = [];
  intercept: Interceptor | undefined;
  /** The proxy's address. */
  host = "";
  readonly #proxy = createServer((incoming, response) => {
    this.requests.push(`${incoming.method} ${incoming.url}`);
    const pass = (path = incoming.url): void => {
      const { method, headers } = incoming;
      const onward = request(`http://${this.directHost}${path}`, { method, headers }, (answer) => {
        answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
      });
      incoming.pipe(onward.on("error", () => response.destroy()));
    };
    if (this.intercept) this.intercept(incoming, response, pass);
    else pass();
  });

  private constructor(
    private readonly crane: ChildProcess,
    readonly directHost: string,
  ) {}

  static async start(): Promise<TestRegistry> {
    const address = `127.0.0.1:${await freePort()}`;
    const crane = spawn(findTool("crane") ?? "crane", ["registry", "serve", "--address", address], { stdio: "ignore" });
    const registry = new TestRegistry(tether(crane), address);
    registry.host = await listen(registry.#proxy);
    await eventually("the registry", async () => (await fetch(`http://${address}/v2/`)).ok);
    return registry;
  }

  /** Pushes an image like no other as `REPOSITORY:TAG`, and returns its digest. */
  async push(name: string, config: object = {}): Promise<string> {
    const content = JSON.stringify({ os: "linux", architecture: "amd64", config, author: randomUUID() });
    const [repository = ""] = name.split(":");
    const descriptor = await this.#putBlob(repository, {
      mediaType: "application/vnd.oci.image.config.v1+json",
      content,
    });
    return this.put(name, { schemaVersion: 2, mediaType: MANIFEST, config: descriptor, layers: [] });
  }

  async pushArtifact(name: string, layers: Layer[], more: object = {}): Promise<string> {
    const [repository = ""] = name.split(":");
    const blobs = [{ mediaType: "application/vnd.oci.empty.v1+json", content: "{}" }, ...layers];
    const [config, ...rest] = await Promise.all(blobs.map((blob) => this.#putBlob(repository, blob)));
    return this.put(name, { schemaVersion: 2, mediaType: MANIFEST, config, layers: rest, ...more });
  }

  /** Makes the layer the image's only referrer, listed under the fallback tag. */
  async attach(repository: string, digest: string, layer: Layer): Promise<void> {
    const artifactType = layer.mediaType;
    const name = `${repository}:attached`;
    const subject = await this.describe(`${repository}:${digest}`);
    await this.pushArtifact(name, [layer], { artifactType, subject });
    const manifests = [{ ...(await this.describe(name)), artifactType }];
    await this.put(`${repository}:${digest.replace(":", "-")}`, { schemaVersion: 2, mediaType: INDEX, manifests });
  }

  async describe(name: string): Promise<{ mediaType: string; digest: string; size: number }> {
    const text = await this.get(name);
    return { mediaType: MANIFEST, digest: `sha256:${sha256(text)}`, size: Buffer.byteLength(text) };
  }

  async get(name: string): Promise<string> {
    return (await this.#fetch(name.replace(":", "/manifests/"))).text();
  }

  async put(name: string, manifest: string | object): Promise<string> {
    const body = typeof manifest === "string" ? manifest : JSON.stringify(manifest);
    const headers = { "content-type": (JSON.parse(body) as { mediaType: string }).mediaType };
    await this.#fetch(name.replace(":", "/manifests/"), { method: "PUT", headers, body });
    return `sha256:${sha256(body)}`;
  }

  async stop(): Promise<void> {
    this.#proxy.close().closeAllConnections();
    await terminate(this.crane);
  }

  async #putBlob(repository: string, { content, ...rest }: Layer): Promise<object> {
    const digest = `sha256:${sha256(content)}`;
    await this.#fetch(`${repository}/blobs/uploads/?digest=${digest}`, { method: "POST", body: content });
    return { ...rest, digest, size: Buffer.byteLength(content) };
  }

  async #fetch(path: string, init?: RequestInit): Promise<Response> {
    const response = await fetch(`http://${this.directHost}/v2/${path}`, init);
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response;
  }
}
