import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { lintTenant } from "@pratique/tenant-rules";
import { convertCapsule } from "@pratique/tenant-rules/capsule";
import { load } from "js-yaml";
import { expect, test } from "vitest";

const checkouts = process.env.CAPSULE_CHECKOUTS;

/** The YAML of a file, or of a page's code blocks, where it often stands in a here-document. */
function textsOf(path) {
  const text = readFileSync(path, "utf8");
  if (!path.endsWith(".md")) return [text];
  const blocks = [...text.matchAll(/^ *```.*\n([^]*?)^ *```/gm)];
  return blocks.map(([, block]) => block.replace(/^(.*<< *-?'?EOF.*|EOF)$/gm, "---"));
}

/** Some pages show fragments, or Helm's templates. */
function parsed(document) {
  try {
    return load(document);
  } catch {
    return undefined;
  }
}

/** Every Tenant that Capsule's repository and website show, once for each spec. */
function samples() {
  const bySpec = new Map();
  for (const file of readdirSync(checkouts, { recursive: true }).filter((name) => /\.(md|ya?ml)$/.test(name))) {
    for (const text of textsOf(join(checkouts, file))) {
      for (const document of text.split(/^---.*/m).filter((one) => /^ *kind: Tenant$/m.test(one))) {
        const object = parsed(document);
        const isTenant = object?.kind === "Tenant" && object.apiVersion === "capsule.clastix.io/v1beta2";
        if (isTenant && object.spec) bySpec.set(JSON.stringify(object.spec), { source: file, object });
      }
    }
  }
  return [...bySpec.values()];
}

test.skipIf(!checkouts)("most of Capsule's samples load whole, and nearly all convert", () => {
  const all = samples();
  const whole = all.filter(({ object }) =>
    lintTenant(object).every(({ severity, message }) => severity !== "error" && !message.includes("does not enforce")),
  );
  const conversions = all.map((sample) => convertCapsule([sample]));
  const converted = conversions.filter(({ errors }) => errors.length === 0);
  console.log(conversions.flatMap(({ errors }) => errors.slice(0, 1)).join("\n"));
  console.log(`${all.length} samples: ${whole.length} load with every field enforced, and ${converted.length} convert`);

  const problems = converted.flatMap(({ objects }) => objects.flatMap(lintTenant));
  expect(problems.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(whole.length / all.length).toBeGreaterThanOrEqual(64 / 101);
  expect(converted.length / all.length).toBeGreaterThanOrEqual(90 / 101);
});
