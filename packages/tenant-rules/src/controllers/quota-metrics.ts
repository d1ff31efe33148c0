import { type Gauge, type Labels, onAbort, parseAmounts } from "@pratique/core";
import { quotaLedgerName } from "../ledger/quota-ledger.js";
import { namespaceLimitOf } from "../quota/namespace-limit.js";
import { type ControllerContext, specOf } from "./controller-context.js";

type Figure = [gauge: Gauge, labels: Labels, value: number];

/** Keeps gauges of each Tenant's use and limits while this replica leads. A series goes with what it measures. */
export function publishQuotaMetrics(context: ControllerContext): void {
  const { metrics, namespace, signal } = context.host;
  const gauge = (name: string, help: string, ...labels: string[]): Gauge =>
    metrics.gauge({ name: `tenant_${name}`, help, labelNames: ["tenant", ...labels] });
  const used = gauge(
    "quota_used",
    "What a Tenant's stored objects use, in cores, bytes or objects",
    "quota",
    "resource",
  );
  const hard = gauge("quota_limit", "A limit of a Tenant's quota, in cores, bytes or objects", "quota", "resource");
  const size = gauge("namespaces", "The namespaces that a Tenant has");
  const maxSize = gauge("namespaces_limit", "The most namespaces that a Tenant may have");

  function* figuresOf(name: string): Iterable<Figure> {
    const tenant = context.tenant(name);
    if (!tenant) return;
    const limit = namespaceLimitOf(tenant)?.limit;
    yield [size, { tenant: name }, context.namespacesOf(name).length];
    if (limit !== undefined) yield [maxSize, { tenant: name }, limit];
    for (const quota of tenant.spec.quotas) {
      const ledger = specOf(context.ledgers.get(quotaLedgerName(name, quota.name), namespace)).quota;
      const amounts = parseAmounts(ledger?.used);
      for (const [resource, most] of quota.hard) {
        const [labels, amount] = [{ tenant: name, quota: quota.name, resource }, amounts.get(resource)];
        yield [hard, labels, most.toNumber()];
        if (amount) yield [used, labels, amount.toNumber()];
      }
    }
  }

  const gauges = [used, hard, size, maxSize];
  const published = new Map<string, Map<string, { value: number; remove?: () => void }>>();
  function publish(tenant: string): void {
    const old = published.get(tenant);
    const kept = new Map<string, { value: number; remove?: () => void }>();
    for (const [metric, labels, value] of signal.aborted ? [] : figuresOf(tenant)) {
      const key = JSON.stringify([gauges.indexOf(metric), labels]);
      const series = old?.get(key) ?? { value };
      series.value = value;
      series.remove ??= metric.track(() => series.value, labels);
      kept.set(key, series);
    }
    for (const [key, { remove }] of old ?? []) if (!kept.has(key)) remove?.();
    if (kept.size > 0) published.set(tenant, kept);
    else published.delete(tenant);
  }

  const due = new Set<string>();
  function publishSoon(tenant: string | undefined): void {
    if (tenant === undefined) return;
    // A list of 10,000 namespaces tells of each Tenant many times.
    if (due.size === 0) {
      setImmediate(() => {
        due.forEach(publish);
        due.clear();
      });
    }
    due.add(tenant);
  }
  context.onTenantChange(publishSoon);
  context.ledgers.subscribe(({ object }) => publishSoon(specOf(object).quota?.tenant));
  onAbort(signal, () => [...published.keys()].forEach(publish));
}
