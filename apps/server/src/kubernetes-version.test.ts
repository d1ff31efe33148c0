import { silentLogger } from "@pratique/core";
import { expect, test } from "vitest";
import { withServerVersion } from "./kubernetes-version.js";

const bundle = { file: "policies.json.gz", hash: "" };

test.for([
  { name: "is the API server's", options: {}, server: "v1.29.4", want: "1.29" },
  { name: "stays if it is given", options: { kubernetesVersion: "1.33" }, server: "v1.29.4", want: "1.33" },
  { name: "is not lowered for a bundle", options: { bundle }, server: "v1.29.4", want: undefined },
  { name: "is raised for a bundle", options: { bundle }, server: "v1.36.0", want: "1.36" },
  { name: "is the default if the API server is down", options: {}, server: undefined, want: undefined },
])("a server's version $name", async ({ options, server, want }) => {
  const request = async () => (server ? { gitVersion: server } : Promise.reject(new Error("down")));
  expect((await withServerVersion(options, { request }, silentLogger)).kubernetesVersion).toBe(want);
});
