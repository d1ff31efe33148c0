import { InputError, type Labels, type MetricDefinition, type Metrics, noMetrics } from "@pratique/core";

type MetricType = "counter" | "gauge" | "summary";

let target: Metrics = noMetrics;
const added = new Map<string, MetricDefinition & { type: MetricType }>();

/** Policy files add their metrics as they load, which can be before there is anywhere for them to go. */
export function directMetricsTo(metrics: Metrics): void {
  target = metrics;
  for (const definition of added.values()) target[definition.type](definition);
}

function add(type: MetricType, name: string, help: string, labelNames: readonly string[] = []): void {
  const wrong = [name, ...labelNames].findIndex((text) => typeof text !== "string" || !/^[a-z_]\w*$/i.test(text));
  if (wrong !== -1) {
    throw new InputError(`the metric ${JSON.stringify(name)}: names of metrics and labels are letters, digits and "_"`);
  }
  const definition = { type, name, help: help || name, labelNames };
  target[type](definition);
  added.set(name, definition);
}

function find(type: MetricType, name: string): MetricDefinition {
  const definition = added.get(name);
  if (definition?.type !== type)
    throw new InputError(`there is no ${type} named ${JSON.stringify(name)}; add it first`);
  return definition;
}

/** A policy's own metrics. They are served with the prefix `pratique_`. */
export const metricsCollector = {
  addCounter: (name: string, help: string, labelNames?: readonly string[]): void =>
    add("counter", name, help, labelNames),
  addGauge: (name: string, help: string, labelNames?: readonly string[]): void => add("gauge", name, help, labelNames),
  addSummary: (name: string, help: string, labelNames?: readonly string[]): void =>
    add("summary", name, help, labelNames),
  incCounter: (name: string, labels?: Labels, by = 1): void => target.counter(find("counter", name)).add(by, labels),
  incGauge: (name: string, labels?: Labels, by = 1): void => target.gauge(find("gauge", name)).add(by, labels),
  setGauge: (name: string, value: number, labels?: Labels): void =>
    target.gauge(find("gauge", name)).set(value, labels),
  observe: (name: string, value: number, labels?: Labels): void =>
    target.summary(find("summary", name)).observe(value, labels),
};
