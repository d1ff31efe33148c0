import {
  type Finding,
  jsonEqual,
  NAMESPACE_KIND,
  type Plugin,
  SUBJECT_ACCESS_REVIEW_KIND,
  systemClock,
  type Validator,
} from "@pratique/core";
import { EXCEPTION_KIND, EXCEPTION_RESOURCE, exceptionDefinition } from "./definition.js";
import { type ExceptionOptions, expiryProblems, readException } from "./read.js";
import { StoredExceptions } from "./stored-exceptions.js";

/** Applies the PolicyExceptions that the cluster stores, and refuses to admit a faulty one. */
export function clusterExceptions(options: ExceptionOptions = {}): Plugin {
  const stored = new StoredExceptions({ kind: EXCEPTION_KIND, read: (object) => readException(object, options) });
  let clock = systemClock;
  const guard: Validator = {
    name: "exception-spec",
    category: "Pratique",
    description: "A PolicyException must be valid.",
    match: { kindRule: { ...EXCEPTION_KIND, resource: EXCEPTION_RESOURCE, operations: ["CREATE", "UPDATE"] } },
    allowsExceptions: false,
    readsOnly: true,
    validate({ object, oldObject }) {
      // One that was stored unchecked can still be labelled, or lose a finalizer.
      if (!object || (oldObject && jsonEqual(object.spec, oldObject.spec))) return [];
      const { problems, exception } = readException(object, options);
      return (exception ? expiryProblems(exception, clock.now()) : problems).map(
        ({ severity, path: field, message }): Finding =>
          severity === "error" ? { action: "deny", code: 422, field, message } : { action: "warn", field, message },
      );
    },
  };
  return {
    name: "pratique/cluster-exceptions",
    exceptions: stored,
    validators: [guard],
    needs: [
      { kind: EXCEPTION_KIND, definition: exceptionDefinition(), cached: true },
      // What an exception that is yet to be written may read.
      { kind: NAMESPACE_KIND, cached: true },
      { kind: SUBJECT_ACCESS_REVIEW_KIND, verbs: ["create"] },
    ],
    start(host) {
      clock = host.clock;
      return stored.follow(host);
    },
  };
}
