import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { cached, installInto, isInstalled } from "../../control-plane/index.js";
import { inputPath, save } from "../files.js";
import type { Server } from "../load.js";
import { startServer } from "../servers.js";
import type { Bench } from "../suite.js";

export const PEPR_VERSION = "1.1.4";
const MODULE = fileURLToPath(new URL("pepr-module.js", import.meta.url));
const PATH_TOKEN = "bench";

/** Pepr, running the modules in `inputs/` that are named. Its default log level is `info`. */
export async function startPepr(bench: Bench, name: string, inputs: string[], logLevel?: "error"): Promise<Server> {
  const library = installPepr();
  const capabilities = join(bench.folder, `${name}.cjs`);
  await build({
    stdin: {
      contents: inputs.map((input) => `export * from ${JSON.stringify(inputPath(input))};`).join("\n"),
      resolveDir: bench.folder,
    },
    outfile: capabilities,
    bundle: true,
    platform: "node",
    // The one difference between the two sides' actions is the library that they import.
    plugins: [
      {
        name: "pepr",
        setup: (bundler) => bundler.onResolve({ filter: /^pratique$/ }, () => ({ path: library, external: true })),
      },
    ],
  });
  const kubeconfig = save(bench, `${name}.kubeconfig`, kubeconfigFor(await serveEmptyStores(bench)));
  return startServer(bench, name, MODULE, ({ port, certFile, keyFile }) => ({
    args: [library, capabilities, port],
    env: {
      SSL_CERT_PATH: certFile,
      SSL_KEY_PATH: keyFile,
      PEPR_API_PATH: PATH_TOKEN,
      KUBECONFIG: kubeconfig,
      LOG_LEVEL: logLevel,
    },
    readyPath: "/healthz",
    pathSuffix: `/${PATH_TOKEN}`,
  }));
}

export function installPepr(): string {
  const folder = cached(`pepr-${PEPR_VERSION}`);
  // Its peer dependencies serve its command line alone.
  const flags = ["--ignore-scripts", "--omit=peer", "--no-audit", "--no-fund", "--loglevel=error"];
  if (!isInstalled(folder))
    installInto(folder, "npm", ["install", "--prefix", folder, ...flags], [`pepr@${PEPR_VERSION}`]);
  return join(folder, "node_modules/pepr");
}

/** Pepr admits nothing until it has read its stores from an API server. It asks nothing more of one afterwards. */
async function serveEmptyStores(bench: Bench): Promise<string> {
  const server = createServer((request, reply) => {
    const { pathname, searchParams: query } = new URL(request.url ?? "", "http://127.0.0.1");
    const listed = query.get("fieldSelector")?.replace("metadata.name=", "");
    const name = listed ?? basename(pathname);
    const store = { metadata: { name, namespace: "pepr-system", uid: name, resourceVersion: "1" }, data: {} };
    reply.setHeader("content-type", "application/json");
    if (query.has("watch")) reply.flushHeaders();
    else reply.end(JSON.stringify(listed ? { metadata: { resourceVersion: "1" }, items: [store] } : store));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  bench.defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function kubeconfigFor(server: string): string {
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: "bench", cluster: { server, "insecure-skip-tls-verify": true } }],
    users: [{ name: "bench", user: { token: "bench" } }],
    contexts: [{ name: "bench", context: { cluster: "bench", user: "bench" } }],
    "current-context": "bench",
  });
}
