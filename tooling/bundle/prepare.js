// npm runs this when it installs the repository from git. pnpm, which installs the workspace, needs no bundle.
import { execFileSync } from "node:child_process";

if (!process.env.npm_config_user_agent?.startsWith("pnpm/")) {
  execFileSync("tsup", ["--silent", "--config", "tooling/bundle/tsup.config.js"], { stdio: "inherit" });
}
