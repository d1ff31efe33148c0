import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./command.fixture.js";

const within = (folder) => readdirSync(join(root, folder)).map((name) => join(folder, name));

/** The folders of the packages that are published. */
export const published = [...within("packages"), "apps/server", "apps/cli"];
export const pages = [
  "README.md",
  ...within("docs").filter((name) => name.endsWith(".md")),
  ...published.map((folder) => join(folder, "README.md")),
];

export const readPage = (page) => readFileSync(join(root, page), "utf8");
export const manifestOf = (folder) => JSON.parse(readPage(join(folder, "package.json")));

/** The fenced blocks of one language in a page. */
export const blocksOf = (page, language) =>
  [...readPage(page).matchAll(/^```(\w*)\n([^]*?)^```$/gm)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]);
