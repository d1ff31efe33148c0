import type { Phase } from "@pratique/core";
import { checkAllMutatorsRan, checkAllowed, checkAllValidatorsRun, checkLabelsSet } from "../action-checks.js";
import type { BarGroup } from "../chart.js";
import { compare, type Side } from "../compare.js";
import { megabytes, microseconds, ratioTable } from "../figures.js";
import { inputPath } from "../files.js";
import { floorSide } from "../floor-side.js";
import type { Server } from "../load.js";
import { PEPR_VERSION, startPepr } from "../peers/pepr.js";
import { startPratique } from "../servers.js";
import { median, ratios } from "../statistics.js";
import type { Bench, Outcome, Suite } from "../suite.js";

const FEW = ["matching"];
const LIGHT = ["labels"];
const MANY = ["matching", "unmatched"];
/** Its two phases warm up back to back, so its memory is read after as long a load as Pratique's. */
const PEPR_SHARES = { requests: 1 / 4, warmUp: 1 / 2 };
const PEPR_AMONG_MANY_SHARES = { requests: 1 / 25, warmUp: 1 / 50 };

/** One server's two sides. */
type Sides = Record<Phase, Side>;

async function sidesOf({ review }: Bench, name: string, server: Server, shares?: Side["shares"]): Promise<Sides> {
  await checkAllValidatorsRun(server, review);
  const common = { server, review, shares };
  return {
    validate: { ...common, name: `Validate, ${name}`, phase: "validate", check: checkAllowed },
    mutate: {
      ...common,
      name: `Mutate, ${name}`,
      phase: "mutate",
      check: (answer) => checkAllMutatorsRan(answer, review),
    },
  };
}

function serve(bench: Bench, name: string, inputs: string[]): Promise<Server> {
  return startPratique(
    bench,
    name,
    inputs.flatMap((input) => ["--policies", inputPath(input)]),
  );
}

function labelling({ review }: Bench, name: string, server: Server, shares?: Side["shares"]): Side {
  const check: Side["check"] = (answer) => checkLabelsSet(answer, review);
  return { name: `Mutate, ${name}, ten that set a label`, server, review, shares, phase: "mutate", check };
}

async function startPeprs(bench: Bench): Promise<Record<"usual" | "quiet" | "many", Sides> & { light: Side }> {
  const usual = await startPepr(bench, "pepr", FEW);
  const quiet = await startPepr(bench, "pepr-quiet", FEW, "error");
  const many = await startPepr(bench, "pepr-more-actions", MANY, "error");
  return {
    usual: await sidesOf(bench, "Pepr", usual, PEPR_SHARES),
    quiet: await sidesOf(bench, "Pepr at `error`", quiet, PEPR_SHARES),
    many: await sidesOf(bench, "Pepr at `error`, 980 more bindings", many, PEPR_AMONG_MANY_SHARES),
    light: labelling(bench, "Pepr", await startPepr(bench, "pepr-label-actions", LIGHT), PEPR_SHARES),
  };
}

function lesser(usual: number[], quiet: number[]): number[] {
  return median(usual) < median(quiet) ? usual : quiet;
}

async function measure(bench: Bench): Promise<Outcome> {
  const { review } = bench;
  const floor = await floorSide(bench);
  const few = await sidesOf(bench, "Pratique", await serve(bench, "actions", FEW));
  const many = await sidesOf(bench, "Pratique, 980 more bindings", await serve(bench, "more-actions", MANY));
  const light = labelling(bench, "Pratique", await serve(bench, "label-actions", LIGHT));
  const pepr = bench.hasPeers ? await startPeprs(bench) : undefined;

  const peprs = pepr ? [pepr.usual, pepr.quiet, pepr.many] : [];
  const measured = await compare(bench, [
    ...[floor, few.validate, many.validate, few.mutate, many.mutate, light],
    ...peprs.flatMap(({ validate, mutate }) => [validate, mutate]),
    ...(pepr ? [pepr.light] : []),
  ]);
  const tables = [measured.table(`Ten actions on a review of ${Buffer.byteLength(review)} bytes`)];
  const figures = {
    validate: measured.cpuRatios(few.validate, floor),
    mutate: measured.cpuRatios(few.mutate, floor),
    label: measured.cpuRatios(light, floor),
    validateAmongMany: measured.cpuRatios(many.validate, few.validate),
    mutateAmongMany: measured.cpuRatios(many.mutate, few.mutate),
    actionsMemory: measured.memory(few.mutate),
  };
  if (!pepr) return { tables, figures };

  const peprCpu = (phase: Phase): number[] => measured.cpu(pepr.usual[phase]);
  const peprMemory = lesser(measured.memory(pepr.usual.mutate), measured.memory(pepr.quiet.mutate));
  const bars = (base: number[], ours: number[], theirs: number[]): BarGroup["bars"] => [
    { label: "The floor", value: median(base), role: "floor" },
    { label: "Pratique", value: median(ours), role: "ours" },
    { label: `Pepr ${PEPR_VERSION}`, value: median(theirs), role: "peer" },
  ];
  const cpuGroup = (work: string, ours: Side, theirs: number[]): BarGroup => {
    return {
      title: `${work}: CPU per request`,
      format: microseconds,
      bars: bars(measured.cpu(floor), measured.cpu(ours), theirs),
    };
  };
  return {
    tables: [
      ...tables,
      ratioTable("Other ratios", {
        "Validate: Pepr at `error` ÷ Pratique": measured.cpuRatios(pepr.quiet.validate, few.validate),
        "Mutate: Pepr at `error` ÷ Pratique": measured.cpuRatios(pepr.quiet.mutate, few.mutate),
        "Validate with 980 more bindings: Pepr ÷ Pratique": measured.cpuRatios(pepr.many.validate, many.validate),
        "Mutate with 980 more bindings: Pepr ÷ Pratique": measured.cpuRatios(pepr.many.mutate, many.mutate),
      }),
    ],
    figures: {
      ...figures,
      peprValidate: ratios(peprCpu("validate"), measured.cpu(few.validate)),
      peprMutate: ratios(peprCpu("mutate"), measured.cpu(few.mutate)),
      peprLabel: measured.cpuRatios(pepr.light, light),
      peprMemory,
    },
    chart: [
      cpuGroup("Ten Validate actions", few.validate, peprCpu("validate")),
      cpuGroup("Ten Mutate actions", few.mutate, peprCpu("mutate")),
      cpuGroup("Ten Validate actions among 980 that don't match", many.validate, measured.cpu(pepr.many.validate)),
      {
        title: "Ten actions of each: resident memory",
        format: megabytes,
        bars: bars(measured.memory(floor), figures.actionsMemory, peprMemory),
      },
    ],
  };
}

export default {
  description: "ten Mutate and ten Validate actions in Pratique and in Pepr, alone and among 980 that don't match",
  run: measure,
} satisfies Suite;
