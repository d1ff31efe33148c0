import { BOOL, DYN, func, type Library, listOf, STRING, type Value } from "@pratique/cel";
import type { Use } from "@pratique/cel-policy";
import { runningScope, type Scope } from "../../scope.js";

/** One call of `generator.Apply`. */
export interface Application {
  namespace: string;
  objects: Value;
}

const applications = new WeakMap<Scope, Application[]>();

/** It only takes note. Nothing is written until the whole policy has been evaluated without an error. */
function apply(namespace: string, objects: Value): boolean {
  const scope = runningScope();
  const noted = applications.get(scope) ?? [];
  noted.push({ namespace, objects });
  applications.set(scope, noted);
  return true;
}

export const applicationsIn = (scope: Scope): readonly Application[] => applications.get(scope) ?? [];

function useWith(overloads: (name: string) => NonNullable<Library["overloads"]>): Use {
  return { resultTypes: [BOOL], libraries: [{ overloads: ["generator.Apply", "generator.apply"].flatMap(overloads) }] };
}

/** For `generate[].expression`. A namespaced policy may leave its namespace out. */
export function generationUse(own: string | undefined): Use {
  return useWith((name) => [
    func(name, [STRING, listOf(DYN)], BOOL, apply),
    ...(own === undefined ? [] : [func(name, [listOf(DYN)], BOOL, (objects: Value) => apply(own, objects))]),
  ]);
}
