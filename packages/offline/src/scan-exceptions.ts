import type { KubeObject, Plugin, SourceDocument } from "@pratique/core";
import { type ScanOptions, type ScanTotals, survey } from "@pratique/engine";
import { exceptionFormat, ExceptionReview, ExceptionWriter } from "@pratique/exceptions";

export interface ScanExceptionsOptions {
  kubernetesVersion?: string;
  /** Also make the exceptions that cover the denials. */
  writesExceptions?: boolean;
  /** Hears of exceptions that name no policy, have expired or are no longer needed. */
  notice?: (message: string) => void;
}

export interface ScanWithExceptions extends ScanTotals {
  /** With `writesExceptions`: the new ones, and the names of those that were loaded. */
  exceptions?: { documents: KubeObject[]; inForce: ReadonlySet<string> };
}

/** Loads the plugins and scans with them, and checks their exceptions against what it finds. */
export async function surveyWithExceptions(
  plugins: readonly Plugin[],
  options: ScanOptions & ScanExceptionsOptions,
): Promise<ScanWithExceptions> {
  const { engine, notice } = options;
  const review = new ExceptionReview(plugins);
  await engine.load(review.plugins);
  const names = new Set(review.exceptions.map(({ name }) => name));
  const writer = options.writesExceptions ? new ExceptionWriter(engine.policies(), names) : undefined;

  const totals = await survey({
    ...options,
    withUpdate: true,
    onResult(scanned) {
      review.observe(scanned.evaluation.outcome);
      writer?.add(scanned.evaluation.outcome);
      options.onResult?.(scanned);
    },
  });
  const problems = review.problems(engine.policies(), { now: Date.now(), sawEverything: totals.gaps.length === 0 });
  for (const { exception, source, path, message } of problems) {
    // One from a file was pointed out as it loaded.
    if (source && path === "spec.expiresAt") continue;
    notice?.(`${source ? `${source}: ` : ""}PolicyException ${exception} ${message}`);
  }
  if (!writer) return totals;

  while (writer.takeUnheard()) await scanAgain(review.plugins, writer, options);
  for (const policy of writer.beyondReach) notice?.(`no exception is written for ${policy}, which allows none`);
  return { ...totals, exceptions: { documents: writer.documents(), inForce: names } };
}

/** A mutator's denial ends a request, so what the later policies find shows only once it is excused. */
async function scanAgain(
  plugins: readonly Plugin[],
  writer: ExceptionWriter,
  options: ScanOptions & ScanExceptionsOptions,
): Promise<void> {
  const documents = writer.documents().map((object) => ({ source: "a new exception", object }) as SourceDocument);
  const compiled = await exceptionFormat(options).compile(documents, { allDocuments: [], notice: () => undefined });
  await options.engine.load([...plugins, ...compiled.map((plugin) => ({ ...plugin, name: "pratique/written" }))]);
  await survey({
    ...options,
    withUpdate: true,
    baseline: undefined,
    report: () => undefined,
    onResult: ({ evaluation }) => writer.add(evaluation.outcome),
  });
}
