import { isRecord } from "@pratique/core";

/*
 * Compiled code reads an import from its module at each use. jiti hands every module over behind a proxy, which is
 * slow, and remembers the first value of each name, so that an `export let` would never seem to change.
 */

/** A plain copy, since what is provided never changes. */
export function providedExports<T>(proxy: T): T {
  if (!isRecord(proxy)) return proxy;
  const interop = { __esModule: { value: true }, default: { value: proxy.default } };
  return Object.defineProperties({ ...proxy }, interop);
}

/** CommonJS and JSON keep the proxy, which gives them a default export. */
export function ownExports(proxy: unknown, exports: unknown): unknown {
  return isRecord(exports) && exports.__esModule === true ? exports : proxy;
}

/** Node has loaded the library, and only a property's descriptor reaches past the proxy to its namespace. */
export function libraryExports<T>(proxy: T): T {
  if (!isRecord(proxy) || Reflect.get(proxy, Symbol.toStringTag) !== "Module") return proxy;
  return new Proxy(proxy, {
    get(target, name): unknown {
      const own = name === "default" ? undefined : Reflect.getOwnPropertyDescriptor(target, name);
      return own && "value" in own ? own.value : Reflect.get(target, name);
    },
  });
}
