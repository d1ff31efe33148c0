import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { findCluster, inCluster, loadKubeconfig } from "./index.js";

const folder = mkdtempSync(join(tmpdir(), "pratique-kube-"));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name: string, content: string | Buffer) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const config = `
current-context: test
contexts: [{ name: test, context: { cluster: here, user: ann } }]
clusters: [{ name: here, cluster: { server: "https://127.0.0.1:1", certificate-authority: ca.crt } }]
users: [{ name: ann, user: { tokenFile: token, as: bo, as-groups: [a, b] } }]
`;

test.each([
  { name: "a kubeconfig", text: config },
  { name: "a kubeconfig saved on Windows", text: `\ufeff${config.replaceAll("\n", "\r\n")}` },
  { name: "a kubeconfig that PowerShell wrote", text: Buffer.from(`\ufeff${config}`, "utf16le") },
  { name: "a kubeconfig with a key twice", text: `current-context: old${config}` },
  {
    name: "a kubeconfig in YAML 1.1",
    text: config.replace("as: bo", "<<: { as: bo }").replace("ca.crt", "ca.crt, insecure-skip-tls-verify: no"),
  },
])("$name gives the files beside it as they are at each call", async ({ text }) => {
  write("ca.crt", "first CA");
  write("token", "first\n");
  const endpoint = await loadKubeconfig(write("config", text));
  write("ca.crt", "second CA");
  write("token", "second\n");
  expect(endpoint.server).toBe("https://127.0.0.1:1");
  expect(await endpoint.credentials()).toEqual({
    ca: Buffer.from("second CA"),
    headers: { Authorization: "Bearer second", "Impersonate-User": "bo", "Impersonate-Group": ["a", "b"] },
  });
});

test.each([
  { text: "kind: Pod", fault: "is not a kubeconfig" },
  { text: "", fault: "current-context is not set" },
  { text: config.replace("current-context: test", ""), fault: "current-context is not set" },
  { text: config.replace("name: test", "name: other"), fault: 'there is no context named "test"' },
  { text: config.replace("name: here", "name: there"), fault: 'there is no cluster named "here"' },
  { text: config.replace("name: ann", "name: cy"), fault: 'there is no user named "ann"' },
  { text: config.replace("https://", ""), fault: 'the server of cluster "here" must be a URL' },
  { text: config.replace("tokenFile: token", "tokenFile: gone"), fault: "ENOENT" },
])("refuses a kubeconfig: $fault", async ({ text, fault }) => {
  const file = write("config", text);
  await expect(loadKubeconfig(file)).rejects.toThrow(`${file}: ${fault}`);
});

test.for([
  ["token: hunter2\n  user: [", "line 2"],
  ["token: *hunter2", "line 1"],
])("does not quote a kubeconfig that it cannot parse: %j", async ([text, line]) => {
  const error = await loadKubeconfig(write("config", text)).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: "InputError", message: expect.stringContaining(line) });
  expect(error.message).not.toContain("hunter2");
});

test("in a Pod, takes the address from the variables and the token from the mount", async () => {
  write("token", "mounted");
  const env = { KUBERNETES_SERVICE_HOST: "::1", KUBERNETES_SERVICE_PORT: "1" };
  const endpoint = await inCluster({ env, folder });
  expect(endpoint.server).toBe("https://[::1]:1");
  expect((await endpoint.credentials()).headers).toEqual({ Authorization: "Bearer mounted" });
  await expect(inCluster({ env: {}, folder })).rejects.toThrow("this is not a Pod");
  await expect(inCluster({ env, folder: join(folder, "none") })).rejects.toThrow("ServiceAccount is not mounted");
});

test("with no kubeconfig, finds the cluster of the Pod, or says where it looked", async () => {
  write("token", "mounted");
  const env = { HOME: folder, KUBERNETES_SERVICE_HOST: "127.0.0.1", KUBERNETES_SERVICE_PORT: "1" };
  expect(await findCluster({ env, folder })).toMatchObject({ server: "https://127.0.0.1:1" });
  await expect(findCluster({ env, folder, context: "test" })).rejects.toThrow("there is no kubeconfig");
  await expect(findCluster({ env: { HOME: folder } })).rejects.toThrow(join(folder, ".kube/config"));
});

test("takes a list of files, and a file whose name only looks like one", async () => {
  const [list, lookalike] = [
    `${write("first", "current-context: other")}:${write("second", config)}`,
    write("a:b", config),
  ];
  await expect(loadKubeconfig(list)).rejects.toThrow('there is no context named "other"');
  expect((await loadKubeconfig(list, "test")).source).toBe(`context "test" in ${join(folder, "second")}`);
  expect((await loadKubeconfig(lookalike)).server).toBe("https://127.0.0.1:1");
});

test("sends no credentials over plain HTTP", async () => {
  const endpoint = await loadKubeconfig(write("config", config.replace("https:", "http:")));
  expect((await endpoint.credentials()).headers).toEqual({});
});

test.for([
  { exec: { command: "./gone", installHint: "Install it." }, fault: "failed: it was not found. Install it." },
  { exec: { command: "sh", args: ["-c", "exit 3"] }, fault: "sh failed: it ended with status 3" },
  { exec: { command: "echo", args: ["{hunter2"] }, fault: "it did not print an ExecCredential" },
  { exec: { command: "echo", apiVersion: "client.authentication.k8s.io/v1alpha1" }, fault: "exec.apiVersion must be" },
])("names what is wrong with an exec plugin: $fault", async ({ exec, fault }) => {
  const user = JSON.stringify({
    exec: { apiVersion: "client.authentication.k8s.io/v1", interactiveMode: "Never", ...exec },
  });
  const error = await loadKubeconfig(write("config", config.replace(/\{ tokenFile.*?\}/, user))).catch(
    (thrown) => thrown,
  );
  expect(error).toMatchObject({ name: "InputError", message: expect.stringContaining(fault) });
  expect(error.message).not.toContain("hunter2");
});
