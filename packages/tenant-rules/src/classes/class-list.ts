import { andThen, type ClusterView, type GroupVersionKind, type KubeObject, type MaybePromise } from "@pratique/core";
import { compileSelector, type SelectorTest } from "@pratique/matcher";
import { inTurn } from "../in-turn.js";
import { findsRegex } from "../patterns.js";
import type { Report } from "../report.js";
import type { Item } from "../rules/clauses.js";
import type { AllowedClasses } from "../schema/classes.js";

/** One sort of class. */
export interface ClassType {
  kind: GroupVersionKind;
  /** What messages call one, and its article. */
  noun: string;
  article: "a" | "an";
  /** The field of a Tenant that lists them. */
  path: string;
}

/** A place in an object that can name a class. */
export interface ClassName {
  field: string;
  name: string | null | undefined;
}

/** The classes of one sort that a Tenant may use. Any one match is enough, and an empty selector selects none. */
export class ClassList {
  /** Empty if there is none. */
  readonly defaultName: string;
  readonly #names: Item<string>;
  readonly #selects: SelectorTest | undefined;

  constructor(
    readonly type: ClassType,
    { matchLabels = {}, matchExpressions = [], default: defaultName = "", allowed = [], allowedRegex }: AllowedClasses,
  ) {
    const selector = { matchLabels, matchExpressions };
    const hasSelector = Object.keys(matchLabels).length + matchExpressions.length > 0;
    const selected = `${type.article} ${type.kind.kind} that ${JSON.stringify(selector)} selects`;
    this.defaultName = defaultName;
    this.#selects = hasSelector ? compileSelector(selector) : undefined;
    this.#names = allowList([...allowed, defaultName].filter(Boolean), allowedRegex, hasSelector ? [selected] : []);
  }

  /** Whether judging may take the class objects. */
  get readsClasses(): boolean {
    return this.defaultName !== "" || this.#selects !== undefined;
  }

  /** Every place that names a class must pass, and one must name it. */
  require(
    places: readonly ClassName[],
    cluster: ClusterView,
    report: Report,
    kind = this.type.kind,
  ): MaybePromise<void> {
    const { article, noun } = this.type;
    if (places.every(({ name }) => name == null)) this.deny(places[0]?.field, `${article} ${noun} is required`, report);
    return inTurn(places, (place) => this.check(place, cluster, report, kind));
  }

  /** It passes where no class is named. */
  check({ field, name }: ClassName, cluster: ClusterView, report: Report, kind = this.type.kind): MaybePromise<void> {
    if (name == null || (name !== "" && this.#names.matches(name))) return;
    const judge = (found: KubeObject | undefined): void => {
      if (found && this.#selects?.(found.metadata?.labels)) return;
      this.deny(field, `the ${this.type.noun} "${name}" is not allowed`, report);
    };
    return andThen(this.#selects && name !== "" ? cluster.get(kind, name) : undefined, judge);
  }

  deny(field: string | undefined, what: string, report: Report): void {
    report.deny(field, what, this.type.path, `allowed: ${this.#names.text}`);
  }
}

export function allowList(names: readonly string[], regex = "", others: readonly string[] = []): Item<string> {
  const listed = new Set(names);
  const finds = regex === "" ? undefined : findsRegex(regex);
  const texts = [...[...listed].map((name) => `"${name}"`), ...(finds ? [`/${regex}/`] : []), ...others];
  return { matches: (name) => listed.has(name) || (finds?.(name) ?? false), text: texts.join(", ") || "none" };
}
