import type { TrialResult } from "@pratique/cel-policy";
import {
  type AdmissionRequest,
  InputError,
  type KubeObject,
  type SourceDocument,
  type Validator,
} from "@pratique/core";
import { checkerOf, type CheckerOptions } from "./checker.js";
import { loadCluster } from "./sources.js";

export interface ExpressionOptions extends Pick<
  CheckerOptions,
  "cluster" | "namespace" | "user" | "kubernetesVersion" | "notice"
> {
  params?: KubeObject;
}

export type Evaluated = TrialResult & { source?: string };

const NO_REQUEST: AdmissionRequest = {
  uid: "",
  kind: { group: "", version: "", kind: "" },
  resource: { group: "", version: "", resource: "" },
  operation: "CREATE",
  userInfo: {},
};

/**
 * Evaluates CEL for each manifest or AdmissionReview, on the request that validators would get. With no
 * document it is evaluated once, and `object` is null. Throws an `InputError` if it does not compile.
 */
export async function evaluateExpression(
  expression: string,
  documents: readonly SourceDocument[],
  options: ExpressionOptions = {},
): Promise<Evaluated[]> {
  const trial = (await import("@pratique/cel-policy")).compileTrial(expression, options);
  const cluster = await loadCluster(options, options.namespace);
  const context = { cluster, signal: new AbortController().signal };
  const evaluate = async (request: AdmissionRequest): Promise<TrialResult> =>
    trial.evaluate(request, context, options.params);
  if (documents.length === 0) return [await evaluate({ ...NO_REQUEST, userInfo: options.user ?? {} })];

  // Nothing is admitted, so that no document exists for the ones after it.
  const refusal: Validator = {
    name: "eval",
    match: {},
    validate: () => [{ action: "deny", message: "only evaluated" }],
  };
  const checker = await checkerOf(
    { plugins: [{ name: refusal.name, validators: [refusal] }], cluster },
    // A fragment of a manifest is enough to try an expression on.
    { ...options, builtIn: { plugins: true, validation: false }, workloads: "off" },
  );
  const results: Evaluated[] = [];
  for (const document of documents) {
    const { source } = document;
    const { request, findings, validated = request.object } = await checker.check(document);
    for (const { policy, id, action, field, message } of findings) {
      if (policy === refusal.name || field === "metadata.name") continue;
      const isUnreadable = action === "deny" && id === undefined;
      if (isUnreadable) throw new InputError(`${source}: ${message}`);
      options.notice?.(`${source}: ${message}`);
    }
    results.push({ source, ...(await evaluate({ ...request, object: validated })) });
  }
  await checker.stop();
  return results;
}
