import { performance } from "node:perf_hooks";
import {
  type AdmissionRequest,
  type Admitter,
  andThen,
  type Histogram,
  isPromise,
  type MaybePromise,
  messageOf,
  type Metrics,
  noMetrics,
  type Plugin,
  type Verdict,
} from "@pratique/core";

type Phase = "mutate" | "validate";

/** The plugin, with each of its policies timed. Where no one collects the figures, it costs nothing. */
export function timed(plugin: Plugin, metrics: Metrics | undefined): Pick<Plugin, "mutators" | "validators"> {
  if (!metrics || metrics === noMetrics) return plugin;
  const durations = metrics.histogram({
    name: "policy_duration_seconds",
    help: "Time from calling a policy to its answer",
    labelNames: ["policy", "phase"],
    buckets: [0.0001, 0.001, 0.01, 0.1, 1, 10],
  });
  function time<Args extends unknown[], T>(
    policy: string,
    phase: Phase,
    run: (...args: Args) => MaybePromise<T>,
  ): typeof run {
    // Made at the first call, so that a policy which matches nothing adds nothing to a scrape.
    let series: ReturnType<Histogram["series"]> | undefined;
    const record = (began: number): void =>
      (series ??= durations.series({ policy, phase })).observe((performance.now() - began) / 1000);
    return (...args) => {
      const began = performance.now();
      let answer: MaybePromise<T> | undefined;
      try {
        return (answer = run(...args));
      } finally {
        if (isPromise(answer)) recordWhenSettled(answer, record, began);
        else record(began);
      }
    };
  }
  return {
    mutators: plugin.mutators?.map((one) => ({ ...one, mutate: time(one.name, "mutate", one.mutate.bind(one)) })),
    validators: plugin.validators?.map((one) => ({
      ...one,
      validate: time(one.name, "validate", one.validate.bind(one)),
    })),
  };
}

function recordWhenSettled(answer: Promise<unknown>, record: (began: number) => void, began: number): void {
  void Promise.allSettled([answer]).then(() => record(began));
}

/** Calls the plugins' hooks around each phase. One that throws denies the request. */
export function hooked(admitter: Admitter, plugins: readonly Plugin[]): Admitter {
  const withHooks = plugins.filter(({ hooks }) => hooks);
  if (withHooks.length === 0) return admitter;
  const callAll = (hook: (plugin: Plugin) => void): Verdict | undefined => {
    for (const plugin of withHooks) {
      try {
        hook(plugin);
      } catch (error) {
        return {
          findings: [{ policy: plugin.name, action: "deny", code: 500, message: `a hook failed: ${messageOf(error)}` }],
        };
      }
    }
    return undefined;
  };
  const around = (phase: Phase, request: AdmissionRequest, run: () => MaybePromise<Verdict>): MaybePromise<Verdict> =>
    callAll(({ hooks }) => hooks?.before?.(phase, request)) ??
    andThen(run(), (verdict) => callAll(({ hooks }) => hooks?.after?.(phase, request, verdict)) ?? verdict);
  return {
    mutate: (request, call) => around("mutate", request, () => admitter.mutate(request, call)),
    validate: (request, call) => around("validate", request, () => admitter.validate(request, call)),
  };
}
