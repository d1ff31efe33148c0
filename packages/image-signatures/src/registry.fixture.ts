import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

type Handler = (request: IncomingMessage, response: ServerResponse, serve: () => void) => void;

export const digestOf = (content: string): string => `sha256:${createHash("sha256").update(content).digest("hex")}`;

/** A server on loopback that serves `files` by path, unless a test's `handler` answers otherwise. */
export class FakeRegistry {
  readonly files = new Map<string, string>();
  readonly requests: IncomingMessage[] = [];
  readonly #keys = generateKeyPairSync("ec", { namedCurve: "P-256" });
  readonly key = this.#keys.publicKey.export({ type: "spki", format: "pem" }).toString();
  handler: Handler = (_request, _response, serve) => serve();
  host = "";
  readonly #server = createServer((request, response) => {
    this.requests.push(request);
    this.handler(request, response, () => {
      const content = this.files.get(request.url ?? "");
      const headers = { "content-type": "application/json", "docker-content-digest": digestOf(content ?? "") };
      response.writeHead(content === undefined ? 404 : 200, headers).end(content);
    });
  });

  static async start(): Promise<FakeRegistry> {
    const registry = new FakeRegistry();
    await once(registry.#server.listen(0, "127.0.0.1").unref(), "listening");
    registry.host = `127.0.0.1:${(registry.#server.address() as AddressInfo).port}`;
    return registry;
  }

  /** Stores an image as `web:TAG`, and returns its digest. */
  push(tag: string, config: object = { tag }): string {
    return this.putManifest({ config: this.putBlob(JSON.stringify(config)) }, tag).digest;
  }

  /** In the `.sig` format. */
  sign(digest: string): void {
    const payload = JSON.stringify({ critical: { image: { "docker-manifest-digest": digest } } });
    const annotations = { "dev.cosignproject.cosign/signature": this.#sign(payload) };
    this.putManifest({ layers: [{ ...this.putBlob(payload), annotations }] }, `${digest.replace(":", "-")}.sig`);
  }

  /** Stores a bundle, and returns its entry for a list of referrers. */
  bundle(digest: string, predicateType: string, predicate: object = {}, annotations: object = {}): object {
    const [artifactType, payloadType] = [
      "application/vnd.dev.sigstore.bundle.v0.3+json",
      "application/vnd.in-toto+json",
    ];
    const statement = JSON.stringify({ subject: [{ digest: { sha256: digest.slice(7) } }], predicateType, predicate });
    const sig = this.#sign(`DSSEv1 ${payloadType.length} ${payloadType} ${statement.length} ${statement}`);
    const dsseEnvelope = { payloadType, payload: Buffer.from(statement).toString("base64"), signatures: [{ sig }] };
    const bundle = { mediaType: artifactType, verificationMaterial: { publicKey: { hint: "key" } }, dsseEnvelope };
    const layers = [{ ...this.putBlob(JSON.stringify(bundle)), mediaType: artifactType }];
    return { ...this.putManifest({ layers, annotations }), artifactType };
  }

  putBlob(content: string): { digest: string; size: number } {
    this.files.set(`/v2/web/blobs/${digestOf(content)}`, content);
    return { digest: digestOf(content), size: content.length };
  }

  putManifest(manifest: object, tag?: string): { digest: string } {
    const content = JSON.stringify(manifest);
    for (const id of [digestOf(content), tag ?? []].flat()) this.files.set(`/v2/web/manifests/${id}`, content);
    return { digest: digestOf(content) };
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  #sign(content: string): string {
    return sign("sha256", Buffer.from(content), this.#keys.privateKey).toString("base64");
  }
}
