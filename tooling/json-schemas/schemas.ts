import type { JsonObject } from "@pratique/core";
import { exceptionDefinition } from "../../packages/exceptions/src/definition.js";
import { TENANT_DEFINITION } from "../../packages/tenant-rules/src/definitions.js";
import { customResourceSchema } from "./custom-resource.js";
import { settingsSchema } from "./settings.js";
import { testFileSchema } from "./test-file.js";

export const FOLDER = new URL("../../apps/cli/schemas/", import.meta.url);

/** By file name. Draft 7 is the newest that all the common editors know. */
export function jsonSchemas(): Record<string, JsonObject> {
  const titled = (title: string, schema: JsonObject): JsonObject => ({
    $schema: "http://json-schema.org/draft-07/schema#",
    $comment: "Written by `npm run schemas`. Do not edit.",
    title,
    ...schema,
  });
  return {
    "settings.schema.json": titled("pratique.yaml", settingsSchema()),
    "test.schema.json": titled("Pratique test file", testFileSchema()),
    "tenant.schema.json": titled("Tenant", customResourceSchema(TENANT_DEFINITION)),
    "policy-exception.schema.json": titled("PolicyException", customResourceSchema(exceptionDefinition())),
  };
}
