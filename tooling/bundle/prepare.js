// npm runs this when it installs the repository from git. pnpm, which installs the workspace, needs no bundle.
// npm runs it twice in the same fresh clone, and the second run has nothing to do.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!process.env.npm_config_user_agent?.startsWith("pnpm/") && !existsSync("bundle/index.d.ts")) {
  execFileSync("tsup", ["--silent", "--config", "tooling/bundle/tsup.config.js"], { stdio: "inherit" });
  execFileSync(process.execPath, ["tooling/bundle/precompile.js", "bundle", "--bundled"], { stdio: "inherit" });
}
