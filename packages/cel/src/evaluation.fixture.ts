import { AUTHORIZER_VARIABLES, authorizerValues, CompileError, DYN, kubernetesEnvironment } from "./index.js";

export const object = {
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "x", namespace: "default", generation: 3, finalizers: ["a.b/c", "a.b/defghijklmnop"] },
  data: { s: "héllo wörld 😀 long", e: "", n: "12" },
};

export const environment = kubernetesEnvironment({ stored: true }).extend({
  variables: { object: DYN, oldObject: DYN, ...AUTHORIZER_VARIABLES },
});

export function evaluate(source, options) {
  const variables = { object, oldObject: null, ...authorizerValues(() => ({ allowed: true })) };
  return environment.compile(source).evaluate(variables, options);
}

const printer = environment.compile("'%s'.format([[object]])");

/**
 * What an expression gives, as `format` writes it, and its cost. An error is `! message`; a refusal to compile is
 * `line:column: message` alone, for the first issue.
 */
export function answer(source) {
  try {
    const { value, error, cost } = evaluate(source);
    return [error === undefined ? printer.evaluate({ object: value }).value?.slice(1, -1) : `! ${error}`, cost];
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return [error.message.split("\n")[0].replace("ERROR: <input>:", "")];
  }
}
