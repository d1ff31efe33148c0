import type { Library } from "../library.js";
import { methodMacro } from "../syntax/macros.js";

/** cel-go's `cel.bind(name, value, body)`, which Kubernetes lacks. */
export const bindingsLibrary: Library = {
  macros: [
    methodMacro("bind", 3, (nodes, target, variable, value, body) => {
      if (target.kind !== "identifier" || target.name !== "cel")
        return nodes.method(target, "bind", variable, value, body);
      if (variable.kind === "identifier") return nodes.binding(variable.name, value, body);
      return { message: "cel.bind() variable names must be simple identifiers", at: variable.at };
    }),
  ],
};
