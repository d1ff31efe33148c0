import { randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findTool, run, type RunResult } from "../../control-plane/index.js";
import { listen } from "./registry.fixture.js";

export const FORMATS = ["bundle", "tag"] as const;
export type Format = (typeof FORMATS)[number];

export const hasCosign = (): boolean => findTool("cosign") !== undefined && findTool("crane") !== undefined;

/** The real cosign. Its proxy and its TUF mirror are a local server that refuses all, so it cannot leave loopback. */
export class Cosign {
  /** The hosts beyond loopback that it has asked for. */
  readonly refused: string[] = [];
  readonly folder = mkdtempSync(join(tmpdir(), "pratique-cosign-"));
  readonly #wall = createServer((_, response) => response.writeHead(404).end()).on("connect", ({ url }, socket) => {
    this.refused.push(url ?? "");
    socket.destroy();
  });
  readonly #address = listen(this.#wall);

  /** Makes `NAME.key` and `NAME.pub`, and returns the public key. */
  async generateKey(name: string): Promise<string> {
    await this.#succeed(["generate-key-pair", "--output-key-prefix", name]);
    return readFileSync(join(this.folder, `${name}.pub`), "utf8");
  }

  sign(image: string, key: string, format: Format, ...flags: string[]): Promise<void> {
    return this.#succeed(["sign", ...signingFlags(key, format), ...flags, image]);
  }

  attest(image: string, key: string, format: Format, type: string, predicate: object): Promise<void> {
    const flags = ["--type", type, "--predicate", this.file(JSON.stringify(predicate))];
    return this.#succeed(["attest", ...signingFlags(key, format), ...flags, image]);
  }

  async accepts(command: "verify" | "verify-attestation", image: string, ...flags: string[]): Promise<boolean> {
    return (await this.run([command, ...flags, image])).status === 0;
  }

  file(content: string): string {
    const path = join(this.folder, randomUUID());
    writeFileSync(path, content);
    return path;
  }

  async run(args: string[]): Promise<RunResult> {
    const wall = `http://${await this.#address}`;
    const env = {
      HOME: this.folder,
      COSIGN_PASSWORD: "",
      TUF_MIRROR: wall,
      HTTPS_PROXY: wall,
      HTTP_PROXY: wall,
      NO_PROXY: "",
    };
    return run(findTool("cosign") ?? "cosign", args, { cwd: this.folder, env });
  }

  stop(): void {
    this.#wall.close();
    rmSync(this.folder, { recursive: true, force: true });
  }

  async #succeed(args: string[]): Promise<void> {
    const { status, stderr } = await this.run(args);
    if (status !== 0) throw new Error(`cosign ${args.join(" ")}: ${stderr}`);
  }
}

function signingFlags(key: string, format: Format): string[] {
  const offline = ["--yes", "--use-signing-config=false", "--tlog-upload=false"];
  return [...offline, "--key", `${key}.key`, `--new-bundle-format=${format === "bundle"}`];
}
