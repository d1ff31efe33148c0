import { join } from "node:path";
import { issueAuthority, issueServingCertificate } from "@pratique/tls";
import { build } from "esbuild";
import { installPepr } from "../bench/peers/pepr.js";
import { eventually, freePort } from "../control-plane/index.js";
import { callHttps, startNode } from "../e2e/command.fixture.js";

const MODULE = join(import.meta.dirname, "../bench/peers/pepr-module.js");

/** Pepr's two processes on loopback, as the module `bench`, with webhooks for ConfigMaps. */
export async function startPepr(plane, capabilities, folder) {
  const library = installPepr();
  const outfile = join(folder.path, "capabilities.cjs");
  const external = {
    name: "pepr",
    setup: (bundler) => bundler.onResolve({ filter: /^pepr$/ }, () => ({ path: library, external: true })),
  };
  await build({ entryPoints: [capabilities], outfile, bundle: true, platform: "node", plugins: [external] });
  const authority = await issueAuthority();
  const { cert, key } = await issueServingCertificate(authority, { names: ["127.0.0.1"] });
  const env = {
    SSL_CERT_PATH: folder.write("tls.crt", cert),
    SSL_KEY_PATH: folder.write("tls.key", key),
    PEPR_API_PATH: "token",
    KUBECONFIG: plane.kubeconfig,
    NODE_EXTRA_CA_CERTS: plane.caFile,
  };
  async function start(PEPR_WATCH_MODE) {
    const port = await freePort();
    const process = startNode([MODULE, library, outfile, String(port)], { env: { ...env, PEPR_WATCH_MODE } });
    await eventually(
      "Pepr",
      async () => (await callHttps({ port, ca: authority.cert }, "/healthz")).status === 200,
      120_000,
    );
    return { ...process, port };
  }
  const admission = await start("false");
  for (const [kind, path] of Object.entries({ mutating: "mutate", validating: "validate" })) {
    const webhook = {
      name: "pepr-bench.pepr.dev",
      clientConfig: { url: `https://127.0.0.1:${admission.port}/${path}/token`, caBundle: btoa(authority.cert) },
      rules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE", "UPDATE"], resources: ["configmaps"] }],
      namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": "shop" } },
      admissionReviewVersions: ["v1"],
      sideEffects: "None",
    };
    const configuration = { metadata: { name: "pepr-bench" }, webhooks: [webhook] };
    await plane.request("POST", `/apis/admissionregistration.k8s.io/v1/${kind}webhookconfigurations`, configuration);
  }
  return { admission, startWatcher: () => start("true") };
}
