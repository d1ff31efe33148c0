import type { Library } from "../library.js";
import { loopMacro } from "../syntax/macros.js";
import { mapOf, typeParameter } from "../values/types.js";
import { planned } from "./standard.js";

const [KEY, VALUE] = [typeParameter("K"), typeParameter("V")];
const ENTRIES = mapOf(KEY, VALUE);

/** Loops over indexes and items, or keys and values. */
export const twoVariablesLibrary: Library = {
  macros: [
    loopMacro("all", "all", 2),
    loopMacro("exists", "exists", 2),
    loopMacro("existsOne", "existsOne", 2),
    loopMacro("exists_one", "existsOne", 2),
    ...[false, true].flatMap((filtered) => [
      loopMacro("transformList", "list", 2, filtered),
      loopMacro("transformMap", "map", 2, filtered),
      loopMacro("transformMapEntry", "entries", 2, filtered),
    ]),
  ],
  overloads: [
    planned("cel.@mapInsert", [ENTRIES, KEY, VALUE], ENTRIES),
    planned("cel.@mapInsert", [ENTRIES, ENTRIES], ENTRIES),
  ],
};
