// npm runs this when it installs the repository from git. pnpm, which installs the workspace, needs no bundle.
// npm runs it twice in the same fresh clone, and the second run has nothing to do.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { posix } from "node:path";

if (!process.env.npm_config_user_agent?.startsWith("pnpm/") && !existsSync("types/index.d.ts")) {
  // Under `npm install --global`, which pre-commit uses, npm leaves out the tools that this script needs.
  if (!existsSync("node_modules/tsup")) {
    const flags = ["--global=false", "--prefix=.", "--include=dev", "--ignore-scripts", "--no-save", "--no-audit"];
    execFileSync(process.execPath, [process.env.npm_execpath, "install", ...flags], { stdio: "inherit" });
  }
  execFileSync("tsup", ["--silent", "--config", "tooling/bundle/tsup.config.js"], { stdio: "inherit" });
  const { declarationsOf, publishedPackages, replaceFolder } = await import("../types/declarations.js");
  const files = [...declarationsOf(publishedPackages())].flatMap(([name, own]) =>
    own.map(([path, text]) => inBundle(posix.join(name === "pratique" ? "" : name, path), text)),
  );
  replaceFolder("types", files);
}

/** The bundle installs no `@pratique` package, so their declarations go in folders of its own. */
function inBundle(path, text) {
  const pathTo = (name) => `"./${posix.relative(posix.dirname(path), posix.join(name, "index.js"))}"`;
  return [path, text.replace(/(?<=from |import\()"(@pratique\/[\w-]+)"/g, (_, name) => pathTo(name))];
}
