// `npm start -- ARGS` is the command itself. With no arguments it is a demonstration.
import { spawnSync } from "node:child_process";

if (process.argv.length > 2) {
  // npm runs scripts from the root, but paths are meant from where the user stands.
  process.chdir(process.env.INIT_CWD ?? ".");
  await import("../apps/cli/bin/pratique.js");
} else {
  const args = ["check", "apps/examples/manifests", "--policies", "apps/examples/policies"];
  console.log(`$ pratique ${args.join(" ")}\n`);
  const { status } = spawnSync(process.execPath, ["apps/cli/bin/pratique.js", ...args], { stdio: "inherit" });
  // One example is there to be denied, so status 1 is the success.
  process.exitCode = status === 1 ? 0 : 2;
}
