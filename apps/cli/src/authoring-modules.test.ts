import { createHost } from "@pratique/core";
import { expect, test } from "vitest";
import { withVerifyImage } from "../../../packages/offline/src/image-verification.js";
import { provideAuthoringModules } from "./authoring-modules.js";
import * as pratique from "./index.js";
import * as pepr from "./pepr.js";

test("a policy file with nothing installed gets the names that the installed package has", async () => {
  const provided = withVerifyImage(await provideAuthoringModules(createHost()));
  const namesOf = (module) => Object.keys(module).sort();
  expect([provided.pratique, provided["pratique/pepr"]].map(namesOf)).toEqual([pratique, pepr].map(namesOf));
});
