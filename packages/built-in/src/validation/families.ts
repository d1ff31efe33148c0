import { andThen, getOwn, type MaybePromise } from "@pratique/core";
import type { Family, KindRules } from "./rules.js";

interface LazyFamily {
  load(): Promise<{ kinds: Family }>;
  kinds?: Family;
}

const family = (names: string, load: LazyFamily["load"]): [string, LazyFamily][] => {
  const lazy = { load };
  return names.split(" ").map((name) => [name, lazy]);
};

const FAMILIES: Record<string, LazyFamily> = Object.fromEntries([
  ...family("ConfigMap Secret", () => import("./config.js")),
]);

/** The rules of a built-in kind. They are loaded when the first of their family is met, which keeps start-up short. */
export function rulesOf(kind: string): MaybePromise<KindRules | undefined> {
  const lazy = getOwn(FAMILIES, kind);
  const loaded = lazy?.kinds ?? lazy?.load().then(({ kinds }) => (lazy.kinds = kinds));
  return andThen(loaded, (kinds) => kinds?.[kind]);
}
