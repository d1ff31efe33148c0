import { InputError, type KubeObject, stringifyJson } from "@pratique/core";
import type { Evaluated } from "@pratique/offline";
import { hanging, jsonText, maskOf, objectsIn, printable, printNotice } from "@pratique/reports";
import type { Command } from "commander";
import { addApplierOptions, type ApplierFlags, userOf } from "../applier-flags.js";
import { ExitStatus } from "../exit-status.js";
import { readInputs } from "../inputs.js";
import { addOutputOption, type OutputFlags } from "../output.js";
import { ListOption } from "../policy-flags.js";
import { addVersionOption, type VersionFlags } from "../version-flag.js";

interface EvalFlags extends ApplierFlags, VersionFlags, OutputFlags {
  object?: string[];
  params?: string;
  cluster?: string[];
}

export function addEvalCommand(program: Command): void {
  const command = program
    .command("eval")
    .description("try a CEL expression, with what a policy would see")
    .argument("<expression>", "put -- before one that starts with a minus sign")
    .addOption(new ListOption("--object <path>", "manifests or AdmissionReviews, each of which gives one result"))
    .option("--params <file>", "the one object that `params` is")
    .addOption(new ListOption("--cluster <path>", "a file or folder of the objects that exist already"));
  addOutputOption(addVersionOption(addApplierOptions(command)), ["text", "json"]).action(evaluate);
}

async function evaluate(expression: string, flags: EvalFlags): Promise<void> {
  const { object, cluster = [], namespace, kubernetesVersion } = flags;
  const documents = object ? await readInputs(object, [...cluster, flags.params ?? ""]) : [];
  const params = flags.params === undefined ? undefined : await readParams(flags.params, cluster);
  const options = { cluster, params, namespace, kubernetesVersion, user: userOf(flags), notice: printNotice };
  const { evaluateExpression } = await import("@pratique/offline");
  // A value is what the user asked for, but an error may quote a Secret by chance.
  const results = (await evaluateExpression(expression, documents, options)).map((result, i) => {
    if (!("error" in result)) return result;
    const mask = maskOf([...documents.slice(i, i + 1).flatMap(objectsIn), params]);
    return { ...result, error: mask(result.error) };
  });

  if (flags.output === "json") process.stdout.write(jsonText({ results }));
  else for (const result of results) print(result, results.length > 1);
  process.exitCode = results.some((result) => "error" in result) ? ExitStatus.negative : ExitStatus.allWell;
}

async function readParams(path: string, otherPaths: string[]): Promise<KubeObject | undefined> {
  const documents = await readInputs([path], otherPaths);
  if (documents.length > 1) throw new InputError(`${path}: holds ${documents.length} objects, but --params takes one`);
  return documents[0]?.object;
}

/** A lone value is printed bare, so that it can be piped on. */
function print(result: Evaluated, withSource: boolean): void {
  const label = withSource ? `${result.source ?? ""}: ` : "";
  if ("error" in result) {
    process.stderr.write(`${hanging(`${label}error: ${result.error}`, 2)}\n`);
  } else {
    const shown = "text" in result ? result.text : stringifyJson(result.value, withSource ? undefined : 2);
    process.stdout.write(`${printable(label + shown)}\n`);
  }
}
