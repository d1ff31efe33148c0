import { mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { issueAuthority, issueServingCertificate, watchKeyPair } from "./index.js";

const authority = await issueAuthority();
const issue = (name = "localhost") => issueServingCertificate(authority, { names: [name] });
const [first, second] = [await issue(), await issue()];
const calledWith = (mock) => expect.poll(() => mock.mock.calls.flat(), { timeout: 20_000, interval: 5 });

/** Lays the files out as the kubelet mounts a Secret. */
function mountSecret(pair) {
  const folder = mkdtempSync(join(tmpdir(), "pratique-tls-"));
  const stop = new AbortController();
  onTestFinished(() => {
    stop.abort();
    rmSync(folder, { recursive: true });
  });
  let version = 0;
  function swap({ cert, key }) {
    const data = join(folder, `..${++version}`);
    mkdirSync(data);
    writeFileSync(join(data, "tls.crt"), cert);
    writeFileSync(join(data, "tls.key"), key);
    symlinkSync(data, join(folder, "..next"));
    renameSync(join(folder, "..next"), join(folder, "..data"));
  }
  swap(pair);
  const [certFile, keyFile] = ["tls.crt", "tls.key"].map((name) => {
    symlinkSync(join("..data", name), join(folder, name));
    return join(folder, name);
  });
  const options = { certFile, keyFile, onChange: vi.fn(), onError: vi.fn(), signal: stop.signal, intervalMs: 5 };
  return { ...options, options, swap, stop };
}

test("follows a mounted Secret's symlink swap, until it is stopped", async () => {
  const { options, swap, onChange, onError, stop } = mountSecret(first);
  expect(await watchKeyPair(options)).toEqual(first);
  swap(second);
  await calledWith(onChange).toEqual([second]);
  stop.abort();
  swap(first);
  await sleep(50);
  expect(onChange).toHaveBeenCalledOnce();
  expect(onError).not.toHaveBeenCalled();
});

test("keeps the last good pair while only one file is new, and says so once", async () => {
  const { options, certFile, keyFile, onChange, onError } = mountSecret(first);
  await watchKeyPair(options);
  writeFileSync(certFile, second.cert);
  await calledWith(onError).toHaveLength(1);
  await sleep(50);
  expect(onError.mock.calls.map(([error]) => error.message)).toEqual([
    `cannot use ${certFile} with ${keyFile}: the key does not belong to the certificate`,
  ]);
  expect(onChange).not.toHaveBeenCalled();
  writeFileSync(keyFile, second.key);
  await calledWith(onChange).toEqual([second]);
});

test("outlasts a missing file and a pair for another name", async () => {
  const { options, swap, keyFile, onChange, onError } = mountSecret(first);
  await watchKeyPair({ ...options, names: ["localhost"] });
  swap(await issue("elsewhere"));
  await calledWith(onError).toMatchObject([{ message: expect.stringContaining("not for localhost") }]);
  renameSync(keyFile, `${keyFile}.away`);
  await calledWith(onError).toMatchObject([{}, { message: expect.stringContaining(`cannot read ${keyFile}`) }]);
  swap(second);
  renameSync(`${keyFile}.away`, keyFile);
  await calledWith(onChange).toEqual([second]);
});

test("offers a pair again if it could not be taken", async () => {
  const { options, swap, onChange } = mountSecret(first);
  onChange.mockImplementationOnce(() => JSON.parse("{"));
  await watchKeyPair(options);
  swap(second);
  await calledWith(onChange).toEqual([second, second]);
});

test("rejects at the start, naming the files", async () => {
  const { options, certFile } = mountSecret({ cert: first.key, key: first.cert });
  await expect(watchKeyPair(options)).rejects.toThrow(`cannot use ${certFile} with`);
});
