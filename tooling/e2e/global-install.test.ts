import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { run } from "../control-plane/index.js";
import { root, scratchFolder } from "./command.fixture.js";
import { blocksOf, manifestOf } from "./markdown.fixture.js";

test.runIf(process.env.SLOW_TESTS)(
  "the manual's global install from git gives a working command, for the last commit",
  { timeout: 480_000 },
  async () => {
    const prefix = scratchFolder();
    onTestFinished(prefix.remove);
    const line = blocksOf("docs/command-line.md", "sh").find((text) => text.startsWith("npm install"));
    // A test run's own npm settings must not leak into the install.
    const own = Object.keys(process.env).filter((name) => /^npm_(?!config_(registry|cache))/.test(name));
    const env = { ...Object.fromEntries(own.map((name) => [name, undefined])), npm_config_prefix: prefix.path };
    const options = { cwd: prefix.path, env, timeoutMs: 450_000 };
    const installed = await run("sh", ["-c", line.replace("URL", '"file://$0"'), root], options);
    expect(installed.status, installed.stderr).toBe(0);
    expect((await run(join(prefix.path, "bin/pratique"), ["--version"])).stdout.trim()).toBe(manifestOf(".").version);
  },
);
