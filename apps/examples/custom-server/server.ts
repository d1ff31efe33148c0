// An admission webhook inside a server of your own: `server.ts CERT_FILE KEY_FILE PORT`.
import { createServer } from "node:https";
import { a, Capability } from "@pratique/capability";
import { Engine } from "@pratique/engine";
import { watchKeyPair } from "@pratique/tls";
import { createAdmissionHandler } from "@pratique/webhook";
import { pino } from "pino";

const [certFile = "tls.crt", keyFile = "tls.key", port = "8443"] = process.argv.slice(2);
const log = pino();

const owners = new Capability({ name: "owners" });
owners
  .When(a.ConfigMap)
  .IsCreated()
  .Mutate((request) => request.SetAnnotation("example.com/created-by", request.Request.userInfo.username ?? ""))
  .Validate((request) => (request.HasLabel("team") ? request.Approve() : request.Deny("set the label team")));

const engine = new Engine({ log });
await engine.load(owners.toPlugins());
const admit = createAdmissionHandler({ admitter: engine, log });

const keyPair = await watchKeyPair({
  certFile,
  keyFile,
  onChange: (next) => server.setSecureContext(next),
  onError: (error) => log.error(error, "kept the last good certificate"),
});

// The API server closes an idle connection after 90 s, and does not retry a call that meets our close.
const timeouts = { keepAliveTimeout: 120_000, headersTimeout: 125_000 };
const server = createServer({ ...keyPair, ...timeouts }, (request, response) => {
  if (request.url === "/plugins") response.end(engine.plugins.map(({ name }) => name).join("\n"));
  else admit(request, response);
});
server.listen(Number(port), "127.0.0.1", () => log.info({ address: server.address() }, "listening"));
