import { writeFileSync } from "node:fs";
import { ControlPlane, ensurePrograms } from "../control-plane/index.js";
import { generate } from "./generate.js";

ensurePrograms();
const plane = await ControlPlane.start();
try {
  for (const { url, text } of await generate(plane)) writeFileSync(url, text);
} finally {
  await plane.stop();
}
