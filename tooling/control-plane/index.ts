export * from "./balancer.js";
export * from "./cache.js";
export * from "./control-plane.js";
export * from "./loopback.js";
export * from "./programs.js";
export * from "./proxy.js";
export * from "./run.js";
export { serverIsBefore, serverMinor } from "./server-version.js";
