import { InputError, type SourceDocument, stringifyJson } from "@pratique/core";
import { parseDocuments, readDocuments, type ReadOptions } from "@pratique/loader";
import { type CheckerOptions, createChecker, impersonated } from "@pratique/offline";
import { type Checked, maskingSecrets } from "@pratique/reports";
import type { ObjectOrPath, Scenario } from "./test-file.js";

/** Judges one request with freshly loaded policies, so that nothing carries over from one scenario to the next. */
export async function play(scenario: Scenario, options: CheckerOptions): Promise<Checked> {
  const { operation, oldResource, user, namespace, cluster = [] } = scenario;
  const document = await theObjectIn(scenario.resource, "resource", options);
  const old = oldResource === undefined ? [] : [await theObjectIn(oldResource, "oldResource", options)];
  const existing = await Promise.all(cluster.map((one, i) => objectsIn(one, `cluster[${i}]`, options)));

  const checker = await createChecker({
    ...options,
    documents: [...existing.flat(), ...old],
    namespace,
    user: impersonated(user?.name, user?.groups),
    statusAnnotations: false,
    explain: true,
  });
  try {
    const deletes = operation === "DELETE" && document.object.kind !== "AdmissionReview";
    const judge = maskingSecrets([document], checker.secrets());
    const checked = await judge(document, () => (deletes ? checker.checkDeletion(document) : checker.check(document)));
    const [wanted, actual] = [operation ?? (old.length > 0 ? "UPDATE" : undefined), checked.outcome.request.operation];
    if (wanted === undefined || wanted === actual) return checked;
    const cure = actual === "CREATE" ? "; give an oldResource of the same name" : "";
    throw new InputError(`operation: this request is ${actual}, not ${wanted}${cure}`);
  } finally {
    await checker.stop();
  }
}

function objectsIn(given: ObjectOrPath, field: string, options: ReadOptions): Promise<SourceDocument[]> {
  // Through text, so that an object gets a file's checks, and the caller's own is never frozen.
  return typeof given === "string"
    ? readDocuments([given], options)
    : parseDocuments(stringifyJson(given), field, options);
}

async function theObjectIn(given: ObjectOrPath, field: string, options: ReadOptions): Promise<SourceDocument> {
  const documents = await objectsIn(given, field, options);
  if (documents.length === 1 && documents[0]) return documents[0];
  throw new InputError(`${field}: must be one object, not ${documents.length}`);
}
