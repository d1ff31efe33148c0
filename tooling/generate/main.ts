import { writeFileSync } from "node:fs";
import { ControlPlane, ensurePrograms } from "../control-plane/index.js";
import { generate } from "./generate.js";
import { startWebhookSpy, WITHOUT_MUTATING_PLUGINS } from "./webhook-spy.js";

ensurePrograms();
const plane = await ControlPlane.start(WITHOUT_MUTATING_PLUGINS);
try {
  const spy = await startWebhookSpy(plane);
  const files = await generate(plane, spy).finally(() => spy.stop());
  for (const { url, text } of files) writeFileSync(url, text);
} finally {
  await plane.stop();
}
