import { format } from "prettier";
import { expect, test } from "vitest";
import { createProgram } from "../../apps/cli/src/program.js";
import { optionReference, presetReference } from "./pages.js";

test.each([
  ["option-reference.md", () => optionReference(createProgram())],
  ["preset-reference.md", presetReference],
])("docs/%s is what the code gives; if not, run `npm run docs`", async (name, page) => {
  await expect(await format(page(), { parser: "markdown" })).toMatchFileSnapshot(`../../docs/${name}`);
});
