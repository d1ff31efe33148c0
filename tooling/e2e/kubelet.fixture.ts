import { readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../control-plane/index.js";
import { root, startNode } from "./command.fixture.js";

/** Makes the files that the Dockerfile's last stage holds, by the Dockerfile's own command, and gives its entry point. */
export async function assembleImage(folder) {
  const dockerfile = readFileSync(join(root, "Dockerfile"), "utf8");
  const [, from, to] = /^COPY --from=build (\S+) (\S+)$/m.exec(dockerfile);
  const [program, ...args] = new RegExp(`^RUN (.*) ${from}$`, "m").exec(dockerfile)[1].split(" ");
  const { status, stdout, stderr } = await run(program, [...args, join(folder, to)], { cwd: root });
  if (status !== 0) throw new Error(stdout + stderr);
  const [node, script] = JSON.parse(/^ENTRYPOINT (.*)$/m.exec(dockerfile)[1]);
  if (node !== "node") throw new Error(`the entry point is ${node}`);
  return join(folder, script);
}

/** Does for one Pod what a kubelet would, with `folder` as its root and loopback as its address. */
export async function startPod(plane, { metadata: { namespace }, spec: { template } }, entryPoint, folder) {
  const { serviceAccountName, volumes, containers } = template.spec;
  const [{ args, env, volumeMounts }] = containers;
  const api = `/api/v1/namespaces/${namespace}`;
  for (const { name, mountPath } of volumeMounts) {
    const { configMap } = volumes.find((volume) => volume.name === name);
    const files = configMap && (await plane.request("GET", `${api}/configmaps/${configMap.name}`)).body.binaryData;
    for (const [file, data] of Object.entries(files ?? { ".keep": "" })) {
      folder.write(join(mountPath, file), Buffer.from(data, "base64"));
    }
  }
  const { body } = await plane.request("POST", `${api}/serviceaccounts/${serviceAccountName}/token`, { spec: {} });
  folder.write("account/token", body.status.token);
  folder.write("account/ca.crt", readFileSync(plane.caFile));

  const fields = { "status.podIP": "127.0.0.1", "metadata.namespace": namespace };
  const own = env.map(({ name, value = "", valueFrom }) => [name, fields[valueFrom?.fieldRef.fieldPath] ?? value]);
  return startNode([entryPoint, ...args.map((arg) => arg.replace("=/", `=${folder.path}/`))], {
    cwd: folder.path,
    env: {
      ...Object.fromEntries(own),
      KUBERNETES_SERVICE_HOST: "127.0.0.1",
      KUBERNETES_SERVICE_PORT: String(plane.port),
      PRATIQUE_SERVICE_ACCOUNT_DIR: join(folder.path, "account"),
      TMPDIR: join(folder.path, "tmp"),
    },
  });
}
