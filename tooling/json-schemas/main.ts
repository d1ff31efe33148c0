import { writeFileSync } from "node:fs";
import { FOLDER, jsonSchemas } from "./schemas.js";

for (const [name, schema] of Object.entries(jsonSchemas())) {
  writeFileSync(new URL(name, FOLDER), `${JSON.stringify(schema)}\n`);
}
