import { chmodSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { findProgram, run } from "../control-plane/index.js";
import { root, scratchFolder } from "../e2e/command.fixture.js";

/** Runs a project's own tests against the control plane, with the `renames` made as they load. Gives each one's failure. */
export async function runTheirTests(plane, cwd, { test, alias, env, renames = [] }) {
  // Some tests run Pepr's command, which would be downloaded, and would install Pepr.
  const scratch = scratchFolder({ "bin/npx": "#!/bin/sh\nexit 1\n" });
  chmodSync(join(scratch.path, "bin/npx"), 0o755);
  const outputFile = join(scratch.path, "results.json");
  const config = {
    root: cwd,
    cacheDir: scratch.path,
    resolve: { alias: { vitest: join(root, "node_modules/vitest/dist/index.js"), ...alias } },
    test: { reporters: ["json"], outputFile, fileParallelism: false, testTimeout: 30_000, ...test },
  };
  const file = scratch.write(
    "vitest.config.mjs",
    `const transform = (code, id) =>
      id.endsWith(".test.ts") ? ${JSON.stringify(renames)}.reduce((text, pair) => text.replaceAll(...pair), code) : null;
    export default { ...${JSON.stringify(config)}, plugins: [{ name: "renames", enforce: "pre", transform }] };`,
  );
  const PATH = [join(scratch.path, "bin"), dirname(findProgram("kubectl")), process.env.PATH].join(delimiter);
  const { stdout, stderr } = await run(
    process.execPath,
    [join(root, "node_modules/vitest/vitest.mjs"), "run", "-c", file],
    {
      cwd,
      env: {
        PATH,
        KUBECONFIG: plane.kubeconfig,
        KUBECACHEDIR: scratch.path,
        NODE_EXTRA_CA_CERTS: plane.caFile,
        ...env,
      },
      timeoutMs: 900_000,
    },
  );
  try {
    return JSON.parse(readFileSync(outputFile, "utf8")).testResults.flatMap(({ assertionResults, message }) => {
      if (assertionResults.length === 0) throw new Error(message);
      return assertionResults.map(({ fullName, status, failureMessages }) => ({
        name: fullName,
        failure: status === "passed" ? undefined : (failureMessages[0] ?? `${status}: ${message}`).slice(0, 600),
      }));
    });
  } catch (cause) {
    throw new Error(`the tests did not run: ${stdout}${stderr}`, { cause });
  } finally {
    scratch.remove();
  }
}
