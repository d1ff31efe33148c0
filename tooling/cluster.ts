// A throwaway API server on loopback, for trying things out. It has no nodes, so its Pods never run.
import { once } from "node:events";
import { ControlPlane, ensurePrograms, HOW_TO_GET_PROGRAMS } from "./control-plane/index.js";

if (!ensurePrograms()) throw new Error(HOW_TO_GET_PROGRAMS);
const plane = await ControlPlane.start();
console.log(`export KUBECONFIG=${plane.kubeconfig}`);
console.error("Ctrl-C stops the API server and deletes its data.");
await once(process, "SIGINT");
await plane.stop();
