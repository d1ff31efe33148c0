import { cloneJson, type KubeObject, kindOf } from "@pratique/core";
import { builtInShape } from "../shapes/built-in.js";
import { decode } from "./decode.js";
import type { Defaulters } from "./defaulters.js";
import { networkDefaults } from "./network-defaults.js";
import { otherDefaults } from "./other-defaults.js";
import { podDefaults } from "./pod-defaults.js";
import { workloadDefaults } from "./workload-defaults.js";

const DEFAULTERS: Defaulters = { ...podDefaults, ...workloadDefaults, ...networkDefaults, ...otherDefaults };

/**
 * A manifest of a built-in kind as a mutating webhook would get it: decoded, and with the API server's defaults.
 * The result is always a new object. Other kinds are copied as they are, and so are mistyped values.
 */
export function applyDefaults(object: KubeObject): KubeObject {
  const isNamed = typeof object.apiVersion === "string" && typeof object.kind === "string";
  const shape = isNamed ? builtInShape(kindOf(object)) : undefined;
  if (!shape) return cloneJson(object);
  return decode(object, shape, (struct, name) => DEFAULTERS[name]?.(struct as never)) as KubeObject;
}
