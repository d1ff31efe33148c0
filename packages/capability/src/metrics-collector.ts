import { type Host, InputError, type Labels, type MetricDefinition, type Metrics, noMetrics } from "@pratique/core";
import { currentCapability } from "./current-capability.js";
import { likelyHost } from "./default-host.js";

type MetricType = "counter" | "gauge" | "summary";
type AddMetric = (name: string, help: string, labelNames?: readonly string[]) => void;

/** A policy's own metrics. They are served with the prefix `pratique_`. */
export interface MetricsCollector {
  addCounter: AddMetric;
  addGauge: AddMetric;
  addSummary: AddMetric;
  incCounter: (name: string, labels?: Labels, by?: number) => void;
  incGauge: (name: string, labels?: Labels, by?: number) => void;
  setGauge: (name: string, value: number, labels?: Labels) => void;
  observe: (name: string, value: number, labels?: Labels) => void;
}

type Register = (metrics: Metrics) => void;

/** `outsideAction` is asked where to put figures, and `onAdded` where to put a metric, when no capability is calling. */
export function createMetricsCollector(
  outsideAction: () => Host | undefined,
  onAdded: (register: Register) => void,
): MetricsCollector {
  const added = new Map<string, MetricDefinition>();
  const target = (): Metrics => (currentCapability()?.host ?? outsideAction())?.metrics ?? noMetrics;
  const adder =
    (type: MetricType): AddMetric =>
    (name, help, labelNames = []) => {
      if ([name, ...labelNames].some((text) => typeof text !== "string" || !/^[a-z_]\w*$/i.test(text))) {
        throw new InputError(
          `the metric ${JSON.stringify(name)}: names of metrics and labels are letters, digits and "_"`,
        );
      }
      const definition = { name, help: help || name, labelNames };
      const register: Register = (metrics) => void metrics[type](definition);
      if (currentCapability()?.host) register(target());
      else onAdded(register);
      added.set(`${type} ${name}`, definition);
    };
  function find(type: MetricType, name: string): MetricDefinition {
    const definition = added.get(`${type} ${name}`);
    if (definition) return definition;
    throw new InputError(`there is no ${type} named ${JSON.stringify(name)}; add it first`);
  }
  return {
    addCounter: adder("counter"),
    addGauge: adder("gauge"),
    addSummary: adder("summary"),
    incCounter: (name, labels, by = 1) => target().counter(find("counter", name)).add(by, labels),
    incGauge: (name, labels, by = 1) => target().gauge(find("gauge", name)).add(by, labels),
    setGauge: (name, value, labels) => target().gauge(find("gauge", name)).set(value, labels),
    observe: (name, value, labels) => target().summary(find("summary", name)).observe(value, labels),
  };
}

/** A module adds its metrics as it loads, before an engine has its capabilities. */
const waiting: Register[] = [];

/** Gives the metrics of the modules that have just loaded to the engine that starts next. */
export function registerWaitingMetrics(metrics: Metrics): void {
  for (const register of waiting.splice(0)) register(metrics);
}

export const metricsCollector = createMetricsCollector(likelyHost, (register) => waiting.push(register));
