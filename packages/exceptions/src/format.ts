import {
  type Clock,
  type ClusterNeed,
  type DocumentFormat,
  InputError,
  kindKey,
  kindOf,
  type KubeObject,
  onAbort,
  type Plugin,
  systemClock,
} from "@pratique/core";
import { EXCEPTION_KIND } from "./definition.js";
import { ExceptionIndex } from "./exception-index.js";
import { trackExpiry } from "./expiry-metric.js";
import { type CompiledException, type ExceptionOptions, expiryProblems, readException } from "./read.js";

export function isException(object: KubeObject): boolean {
  return object.kind === EXCEPTION_KIND.kind && kindOf(object).group === EXCEPTION_KIND.group;
}

/** Lets a loader read PolicyExceptions from files. They all become one plugin. */
export function exceptionFormat(options: ExceptionOptions & { clock?: Clock } = {}): DocumentFormat {
  const { clock = systemClock } = options;
  return {
    accepts: isException,
    lint({ object }) {
      const { problems, exception } = readException(object, options);
      return exception ? expiryProblems(exception, clock.now()) : problems;
    },
    compile(documents, context) {
      const errors: string[] = [];
      const byName = new Map<string, CompiledException>();
      for (const { source, object } of documents) {
        const { problems, exception } = readException(object, options);
        const name: unknown = object.metadata?.name;
        const title = `${source}: PolicyException${typeof name === "string" ? ` ${name}` : ""}`;
        for (const { path, message } of problems) errors.push(`${title}: ${path}: ${message}`);
        if (!exception) continue;
        const twin = byName.get(exception.name)?.source;
        if (twin !== undefined) errors.push(`${title}: metadata.name: the name is taken already in ${twin}`);
        for (const { message } of expiryProblems(exception, clock.now())) context.notice(`${title} ${message}`);
        byName.set(exception.name, { ...exception, source });
      }
      if (errors.length > 0) throw new InputError(errors.join("\n"));
      return [pluginOf([...byName.values()])];
    },
  };
}

function pluginOf(exceptions: CompiledException[]): Plugin {
  const needs = exceptions.flatMap((exception) => exception.needs);
  return {
    name: "pratique/exceptions",
    exceptions: new ExceptionIndex(exceptions),
    needs: [...new Map(needs.map((need): [string, ClusterNeed] => [kindKey(need.kind), need])).values()],
    start(host) {
      const stops = exceptions.map((exception) => trackExpiry(exception, "file", host));
      onAbort(host.signal, () => stops.forEach((stop) => stop()));
    },
  };
}
