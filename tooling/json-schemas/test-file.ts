import type { JsonObject } from "@pratique/core";
import { PRESET_NAMES } from "../../packages/presets/src/names.js";
import { closed, listOf } from "./parts.js";

const TEXT = { type: "string", minLength: 1 };
const OBJECT_OR_PATH = { type: ["object", "string"] };

/** Written by hand. A test compares its fields, at every level, with those that `pratique test` takes. */
export function testFileSchema(): JsonObject {
  const cluster = { description: "The objects that exist, and files and folders of them.", ...listOf(OBJECT_OR_PATH) };
  const verdict = {
    allowed: { description: "By default true, unless message or deniedBy is given.", type: "boolean" },
    message: { description: "Part of a denial's message.", ...TEXT },
    deniedBy: { description: "The name of a policy that denies.", ...TEXT },
    warnings: { description: "A part of each warning, in any order. No others may come.", ...listOf(TEXT) },
    mutation: { description: "Fields of the object after mutation. null stands for an absent one.", type: "object" },
    unchanged: { description: "Whether the mutators leave the object as it is.", type: "boolean" },
  };
  const expect = closed("The verdict that the request must get.", {
    ...verdict,
    error: {
      description:
        "A part of each error that a policy fails with, or true for any. Without it, an error fails the test.",
      anyOf: [{ type: "boolean" }, listOf(TEXT)],
    },
    pods: closed("For a workload: what becomes of its Pods. Without it, they must be allowed.", verdict),
  });
  const test = closed(
    "One request.",
    {
      name: TEXT,
      resource: { description: "A manifest or an AdmissionReview, or the path of one.", ...OBJECT_OR_PATH },
      operation: { description: "By default UPDATE if the object exists.", enum: ["CREATE", "UPDATE", "DELETE"] },
      oldResource: { description: "The stored object, for an UPDATE.", ...OBJECT_OR_PATH },
      user: closed("Who makes the request. By default an administrator.", { name: TEXT, groups: listOf(TEXT) }),
      namespace: { description: "For objects that name none.", ...TEXT },
      cluster,
      expect,
    },
    ["name", "resource", "expect"],
  );
  return closed(
    "Tests for pratique test. Paths are relative to this file.",
    {
      policies: { description: "Files and folders of policies.", ...listOf(TEXT) },
      presets: { description: "Ready sets of policies.", ...listOf({ enum: [...PRESET_NAMES] }) },
      cluster,
      builtIn: { description: "False leaves out the API server's own checks.", type: "boolean" },
      tests: { type: "array", minItems: 1, items: test },
    },
    ["tests"],
  );
}
