import { cloneJson, type GroupVersionKind, type KubeObject, kindOf } from "@pratique/core";
import { builtInShape } from "../shapes/built-in.js";
import { withAnyNewFields } from "../shapes/other-versions.js";
import type { Shape } from "../shapes/shape.js";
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
  return applyDefaultsWith(object, builtInShape);
}

/** For an object that an API server has sent, where a field that our tables lack is that of a newer Kubernetes. */
export function applyDefaultsKeepingNewFields(object: KubeObject): KubeObject {
  return applyDefaultsWith(object, (kind) => {
    const shape = builtInShape(kind);
    return shape && withAnyNewFields(shape);
  });
}

/** `applyDefaults`, with the fields of another version of Kubernetes. */
export function applyDefaultsWith(
  object: KubeObject,
  shapeOf: (kind: GroupVersionKind) => Shape | undefined,
): KubeObject {
  const isNamed = typeof object.apiVersion === "string" && typeof object.kind === "string";
  const shape = isNamed ? shapeOf(kindOf(object)) : undefined;
  if (!shape) return cloneJson(object);
  return decode(object, shape, (struct, name) => DEFAULTERS[name]?.(struct as never)) as KubeObject;
}
