import type { Overload } from "@pratique/cel";

/** `sha256` is also `hash.sha256`. */
export function withPrefix(prefix: string, overloads: readonly Overload[]): Overload[] {
  return overloads.flatMap((overload) => [overload, { ...overload, name: `${prefix}.${overload.name}` }]);
}

/** `resource.Get` is also `resource.get`. */
export function withLowerCamel(overloads: readonly Overload[]): Overload[] {
  return overloads.flatMap((overload) => [
    overload,
    { ...overload, name: overload.name.replace(/\.[A-Z]/, (start) => start.toLowerCase()) },
  ]);
}
