import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { type FoundFile, readText } from "./files.js";
import { renderAdvice } from "./render-advice.js";

const VALUES_FILE = /(^|[-._])values([-._]|$)/;

/**
 * Leaves out what only Helm can make objects of, with one notice for each chart. `paths` are those that the user named,
 * since one may be a chart's `templates` itself.
 */
export async function withoutChartTemplates(
  files: readonly FoundFile[],
  paths: readonly string[],
  notice?: (message: string) => void,
): Promise<FoundFile[]> {
  const found = files.filter(({ path, inFolder }) => inFolder && basename(path) === "Chart.yaml");
  const above = paths.filter((path) => basename(resolve(path)) === "templates").map((path) => join(path, ".."));
  const charts = new Set([
    ...found.map(({ path }) => dirname(path)),
    ...above.filter((folder) => existsSync(join(folder, "Chart.yaml"))),
  ]);
  const byRealFolder = new Map([...charts].map((chart) => [resolve(chart), chart]));
  const kept: FoundFile[] = [];
  const toRender = new Set<string>();
  for (const file of files) {
    const around = file.inFolder ? foldersAbove(file.path).filter((folder) => byRealFolder.has(folder)) : [];
    const [nearest] = around;
    if (nearest === undefined) {
      kept.push(file);
      continue;
    }
    const [top] = relative(nearest, file.path).split(sep);
    const isTemplate = top === "templates" || (top !== "crds" && (await holdsTemplate(file.path)));
    if (!isTemplate) kept.push({ ...file, isToolFile: true });
    else if (!VALUES_FILE.test(basename(file.path)) || top === "templates") {
      // A subchart is rendered with its parent.
      const chart = around.find(
        (folder) => !byRealFolder.has(resolve(folder, "../..")) || basename(dirname(folder)) !== "charts",
      );
      toRender.add(byRealFolder.get(chart ?? nearest) ?? nearest);
    }
  }
  for (const chart of toRender)
    notice?.(`${chart}: skipped the templates of this Helm chart; ${renderAdvice("helm template", chart)}`);
  return kept;
}

/** From the nearest. */
function foldersAbove(path: string): string[] {
  const folder = dirname(resolve(path));
  return folder === resolve(path) ? [] : [folder, ...foldersAbove(folder)];
}

/** A chart can pass any of its files through `tpl`. */
function holdsTemplate(path: string): Promise<boolean> {
  return readText(path).then(
    (text) => text.includes("{{"),
    () => false,
  );
}
