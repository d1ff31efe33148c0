import { spawn } from "node:child_process";
import { chmodSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { findProgram, run, tether } from "../control-plane/index.js";
import { bin, scratchFolder } from "./command.fixture.js";

/** A reader's terminal: an empty folder, with `pratique` and `kubectl` on the path and pointed at this API server. */
export function terminalFor(plane, more = {}) {
  const [home, folder] = [scratchFolder(), scratchFolder()];
  const command = home.write("bin/pratique", `#!/bin/sh\nexec "${process.execPath}" "${bin}" "$@"\n`);
  chmodSync(command, 0o755);
  const PATH = [dirname(command), dirname(findProgram("kubectl")), process.env.PATH].join(delimiter);
  const env = { PATH, HOME: home.path, KUBECONFIG: plane.kubeconfig, NO_COLOR: "1", ...more };
  return {
    folder,
    /** Standard error is merged into `stdout`, as on a screen. */
    run: (script) => run("sh", ["-c", `exec 2>&1\n${script}`], { cwd: folder.path, env }),
    start(line) {
      const child = tether(spawn("sh", ["-c", `exec ${line}`], { cwd: folder.path, env: { ...process.env, ...env } }));
      const started = { child, printed: "" };
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (started.printed += text));
      return started;
    },
    close: () => [home, folder].forEach((one) => one.remove()),
  };
}
