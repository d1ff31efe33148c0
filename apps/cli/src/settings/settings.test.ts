import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createProgram } from "../program.js";

const start = process.cwd();
beforeEach(() => process.chdir(mkdtempSync(join(tmpdir(), "pratique-settings-"))));
afterEach(() => {
  const folder = process.cwd();
  process.chdir(start);
  rmSync(folder, { recursive: true });
  vi.unstubAllEnvs();
});

function write(text, file = "pratique.yaml") {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** The options that the command would run with. */
async function optionsOf(line) {
  const [name, ...args] = line.split(" ");
  const program = createProgram(name);
  const command = program.commands.find((one) => one.name() === name);
  command.action(() => undefined).configureOutput({ writeErr: () => undefined });
  await program.parseAsync([name, ...args], { from: "user" });
  return command.opts();
}

test("a flag wins over a variable, that over the command's section, and that over the top of the file", async () => {
  const namespace = async (flags = "") => (await optionsOf(`check .${flags}`)).namespace;
  expect(await namespace()).toBe("default");
  write("namespace: top");
  expect(await namespace()).toBe("top");
  write("namespace: top\ncheck: { namespace: section }");
  expect(await namespace()).toBe("section");
  vi.stubEnv("PRATIQUE_NAMESPACE", "variable");
  expect(await namespace()).toBe("variable");
  expect(await namespace(" -n flag")).toBe("flag");
});

test("a list is replaced whole, and the other keys still hold", async () => {
  write("policies: [a, b]\npresets: recommended\nstatusAnnotations: false\nkubernetesVersion: 1.33\nonError:\n");
  expect(await optionsOf("check . --policies c")).toMatchObject({
    policies: ["c"],
    preset: ["recommended"],
    statusAnnotations: false,
    kubernetesVersion: "1.33",
  });
  write("presets: recommended\ntest: { presets: [] }");
  expect((await optionsOf("test")).preset).toBeUndefined();
});

test("the file is found, named or left out, and its paths start at its own folder", async () => {
  const policies = async (flags = "") => (await optionsOf(`check .${flags}`)).policies;
  write("policies: here", "pratique.yml");
  write("\uFEFFpolicies: [rules, /etc/rules]\r\n", "ci/strict.yaml");
  expect(await policies()).toEqual(["here"]);
  expect(await policies(" --config ci/strict.yaml")).toEqual(["ci/rules", "/etc/rules"]);
  expect(await policies(" --no-config")).toBeUndefined();
  await expect(policies(" --config missing.yaml")).rejects.toThrow("missing.yaml");
  await expect(policies(" --config ci")).rejects.toThrow("ci is a folder");
  write("# nothing yet");
  await expect(policies()).rejects.toThrow("there are two settings files");
  vi.stubEnv("PRATIQUE_CONFIG", "pratique.yaml");
  expect(await policies()).toBeUndefined();
});

test("one file suits every command", async () => {
  write("cluster: [stored]\nnamespace: shop\noutput: sarif\nimage: pratique:1\nserve: { port: 9443 }");
  const installed = { namespace: "pratique-system", cluster: undefined };
  expect(await optionsOf("check .")).toMatchObject({ cluster: ["stored"], namespace: "shop", output: "sarif" });
  expect(await optionsOf("policies")).toMatchObject({ output: "text" });
  expect(await optionsOf("serve")).toMatchObject({ cluster: ["stored"], port: 9443 });
  expect(await optionsOf("serve --in-cluster")).toMatchObject(installed);
  expect(await optionsOf("build")).toMatchObject({ ...installed, image: "pratique:1", port: 8443 });
  await expect(optionsOf("build --no-config")).rejects.toThrow("required option '--image <name>' not specified");
});

test("a kubeconfig at the top is for reading, and connects no server", async () => {
  write("kubeconfig: ~/.kube/config");
  expect((await optionsOf("scan")).kubeconfig).toBe(join(homedir(), ".kube/config"));
  expect((await optionsOf("serve")).kubeconfig).toBeUndefined();
  write("serve: { kubeconfig: trial }");
  expect((await optionsOf("serve")).kubeconfig).toBe("trial");
});

test("manifests that have the file's name are no settings, and settings with a header are not passed over", async () => {
  const manifest = "{ apiVersion: v1, kind: Namespace, metadata: { name: a } }";
  write(`${manifest}\n---\n${manifest}`);
  expect(await optionsOf("check pratique.yaml")).toMatchObject({ namespace: "default" });
  await expect(optionsOf("check . --config pratique.yaml")).rejects.toThrow("one YAML document");
  write("apiVersion: pratique.dev/v1\nkind: Settings\npresets: [recommended]");
  await expect(optionsOf("check .")).rejects.toThrow("apiVersion: unknown key");
});

test.each([
  ["polices: [a]", 'pratique.yaml: polices: unknown key; did you mean "policies"?'],
  ["on-error: audit", 'on-error: unknown key; did you mean "onError"?'],
  ["build: { replica: 3 }", 'build.replica: unknown key; did you mean "replicas"?'],
  ["lint: { port: 1 }", 'lint.port: unknown key; the keys are the options of "pratique lint --help"'],
  ["showSecrets: true", "showSecrets: unknown key"],
  ["presets: [recomended]", 'presets: ["recomended"] is invalid. There is no such preset; did you mean "recommended"?'],
  ["kubernetesVersion: 1.30", "kubernetesVersion: 1.3 is invalid"],
  ["output: pdf", 'output: "pdf" is invalid'],
  ["explain: sometimes", "explain: must be true or false"],
  ["namespace: no", "namespace: is read as false; put the value in quotes"],
  ["namespace: [a, b]", "namespace: must be one text or number"],
  ["policies: [{ path: a }]", "policies: must be a list of texts"],
  ["serve: true", "serve: must be a map"],
  ["- recommended", "pratique.yaml:1: the settings must be a map"],
  ["explain: true\n---\nexplain: false", "the settings must be one YAML document"],
])("%j is an error", async (text, message) => {
  write(text);
  await expect(optionsOf("check .")).rejects.toThrow(message);
});

test("uninstall, which unlocks a cluster, reads no settings", async () => {
  write("not: [YAML");
  vi.stubEnv("PRATIQUE_DELETE_DATA", "true");
  expect((await optionsOf("uninstall")).deleteData).toBeUndefined();
});
