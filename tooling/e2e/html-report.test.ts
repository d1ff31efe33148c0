import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { pratique, scratchFolder } from "./command.fixture.js";

const MARKUP = '</td></script><img src=x onerror="document.title=1">&amp;';

const POLICY = `const validator = (name, severity, action, message) => ({
  name, severity,
  match: { kindRule: { kind: "Widget", operations: ["CREATE"] } },
  validate: ({ name }) => [{ action, message: message + " in " + name }],
});
export default { name: "rules", validators: [
  validator("no-root", "critical", "deny", "runs as root"),
  validator("limits", "medium", "deny", "has no limits"),
  validator("probes", "low", "warn", "has no probe"),
  validator(${JSON.stringify(MARKUP)}, undefined, "audit", ${JSON.stringify(MARKUP)}),
] };`;

// It needs Chromium: on the PATH, or named by CHROMIUM. `npm run test:browser` runs it.
describe.skipIf(!process.env.BROWSER_TESTS)("check --output html, with 10,000 findings, in a browser", () => {
  let folder, browser, page, url;
  const events = [];
  const count = () => page.textContent("#count");
  const shown = () => page.locator("tbody tr:not(.off)").count();

  beforeAll(async () => {
    const items = Array.from({ length: 2500 }, (_, i) => ({
      apiVersion: "example.com/v1",
      kind: "Widget",
      metadata: { name: i === 0 ? MARKUP : `widget-${i}`, namespace: `team-${i % 25}` },
    }));
    folder = scratchFolder({ "policy.js": POLICY, "input.json": { apiVersion: "v1", kind: "List", items } });
    const args = ["check", "input.json", "--policies", "policy.js", "--no-built-in", "--output", "html"];
    const { status, stdout, stderr } = await pratique(args, { cwd: folder.path });
    expect(status, stderr).toBe(1);
    url = pathToFileURL(folder.write("report.html", stdout)).href;

    const onPath = process.env.PATH.split(delimiter).map((path) => join(path, "chromium"));
    const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
    browser = await (await import("playwright-core")).chromium.launch({ executablePath });
    page = await browser.newPage();
    page.on("request", (request) => request.url().startsWith(url) || events.push(request.url()));
    page.on("console", (message) => events.push(message.text()));
    page.on("pageerror", (error) => events.push(error.message));
    await page.goto(url);
  });

  beforeEach(async () => {
    await page.click("[type=reset]");
    await expect.poll(count).toBe("10,000 findings");
  });

  afterAll(async () => {
    await browser?.close();
    folder?.remove();
  });

  test("shows the worst findings first, and more on request", async () => {
    expect([await shown(), await page.textContent("tbody .severity")]).toEqual([100, "critical"]);
    await page.click("#more");
    expect(await shown()).toBe(300);
  });

  test("a click on a bar or a tile filters, and the other totals follow", async () => {
    await page.click('[data-facet=namespace] button:has([title="team-3"])');
    expect(await count()).toBe("400 of 10,000 findings");
    expect(await page.locator(".tile").allTextContents()).toEqual(["denials 200", "warnings 100", "audits 100"]);
    await page.click(".tile.denial");
    expect(await page.locator("[data-facet=policy] button:not([hidden])").allTextContents()).toEqual([
      "no-root100",
      "limits100",
    ]);
    await page.click(".tile.denial");
    expect(await count()).toBe("400 of 10,000 findings");
  });

  test("filters and a search combine, and last through a reload", async () => {
    await page.selectOption("[name=severity]", "low");
    await page.fill("[name=q]", "PROBE widget-2499");
    await page.reload();
    expect([await count(), await shown()]).toEqual(["1 of 10,000 findings", 1]);
    await page.fill("[name=q]", "nothing says this");
    expect(await page.isVisible("#none")).toBe(true);
  });

  test("markup in names and messages stays text, and the page loads nothing", async () => {
    await page.selectOption("[name=policy]", MARKUP);
    await page.fill("[name=q]", "team-0/<");
    expect(await page.locator("tbody tr:not(.off) .message").allTextContents()).toEqual([`${MARKUP} in ${MARKUP}`]);
    expect([await page.locator("img").count(), await page.title(), events]).toEqual([0, "Pratique check", []]);
  });
});
