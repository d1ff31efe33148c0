import { type ClusterIndex, getOwn, type GroupVersionKind, kindKey, type LabelSelector } from "@pratique/core";
import { compileSelector } from "@pratique/matcher";

/** Finds the params that one selector selects, without a look at any others. */
export interface ParamIndex {
  index: ClusterIndex;
  /** Tells indexes apart where their identity cannot. */
  id: string;
  keyIn(namespace: string | undefined): string;
}

/** Views keep an index for as long as their cache, so reloads and bindings that differ only in values share one. */
const indexes = new Map<string, ClusterIndex>();

export function paramIndexFor(kind: GroupVersionKind, selector: LabelSelector = {}): ParamIndex {
  const { matchLabels = {}, matchExpressions = [] } = selector;
  const equalities = Object.entries(matchLabels);
  const others = matchExpressions.filter(({ key, operator, values: [value, ...more] = [] }) => {
    const isEquality = operator === "In" && value !== undefined && more.length === 0;
    if (isEquality) equalities.push([key, value]);
    return !isEquality;
  });
  equalities.sort(([a], [b]) => Number(a > b) - Number(a < b));
  const labelKeys = equalities.map(([key]) => key);

  const id = JSON.stringify([kindKey(kind), labelKeys, others]);
  const meetsOthers = compileSelector({ matchExpressions: others });
  const index = indexes.get(id) ?? {
    kind,
    keys({ metadata: { namespace, labels } = {} }) {
      const values = labelKeys.map((key) => getOwn(labels, key));
      return values.includes(undefined) || !meetsOthers(labels) ? [] : [keyOf(namespace, values)];
    },
  };
  indexes.set(id, index);
  const wanted = equalities.map(([, value]) => value);
  return { index, id, keyIn: (namespace) => keyOf(namespace, wanted) };
}

/** Neither a namespace nor a label's value can hold a slash. */
const keyOf = (namespace = "", values: readonly (string | undefined)[]): string => `${namespace}/${values.join("/")}`;
