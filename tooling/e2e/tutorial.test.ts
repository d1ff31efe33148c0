import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { ControlPlane, eventually, freePort, hasPrograms, terminate } from "../control-plane/index.js";
import { terminalFor } from "./guide.fixture.js";
import { readPage } from "./markdown.fixture.js";

/** In shown output, `…` stands for what differs between runs. */
const patternOf = (shown) => new RegExp(`^${shown.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replaceAll("…", ".*")}$`);

test.skipIf(!hasPrograms())("every command of the tutorial prints what the tutorial shows", async () => {
  const plane = await ControlPlane.start();
  onTestFinished(() => plane.stop());
  const port = String(await freePort());
  const terminal = terminalFor(plane, { PRATIQUE_PORT: port });
  onTestFinished(terminal.close);
  let server;
  onTestFinished(() => server && terminate(server.child));

  const webhooks = async () => (await plane.kubectl(["get", "validatingwebhookconfigurations", "-o", "name"])).stdout;
  async function pressCtrlC() {
    server.child.kill("SIGINT");
    await once(server.child, "exit");
    expect(await webhooks()).toBe("");
    expect(server.printed).not.toMatch(/could not (watch|list)/);
  }

  let commands = 0;
  for (const [, path, language, text] of readPage("docs/tutorial.md").matchAll(
    /(?:`(\S+)`:\n\n)?```(\w+)\n([^]*?)```/g,
  )) {
    if (language === "sh") {
      if (server) await pressCtrlC();
      server = terminal.start(text.replace("8443", port));
      await eventually("the webhooks", () => server.child.exitCode !== null || webhooks(), 120_000);
      expect(server.child.exitCode, server.printed).toBe(null);
    } else if (language !== "console") terminal.folder.write(path, text);
    else {
      for (const [, command, shown] of text.matchAll(/^\$ (.*)\n((?:[^$].*\n|\n)*)/gm)) {
        const printed = async () => (await terminal.run(command)).stdout;
        // The API server takes a moment to use new webhooks, and a dry run can be repeated.
        if (command.includes("--dry-run")) await expect.poll(printed, { timeout: 60_000 }).toMatch(patternOf(shown));
        else expect(await printed(), command).toMatch(patternOf(shown));
        commands++;
      }
    }
  }
  await pressCtrlC();
  expect(commands).toBe(readPage("docs/tutorial.md").match(/^\$ /gm).length);
});
