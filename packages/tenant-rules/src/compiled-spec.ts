import { InputError, type KubeObject, type Labels } from "@pratique/core";
import { compileSelector, type SelectorTest } from "@pratique/matcher";
import { type NamespaceObject, namespaceObjectsOf } from "./namespace-objects.js";
import { quoteRegex } from "./patterns.js";
import { Quota } from "./quota/quota.js";
import { type GuardedKey, guardedKeysOf } from "./rules/guarded-keys.js";
import { IngressPolicy } from "./rules/ingress-options.js";
import { compileRule, type Rule, RuleSet } from "./rules/rule-set.js";
import type { AudienceMember } from "./schema/permissions.js";
import { Place } from "./schema/shape.js";
import { ruleBody, type RuleBody, type RuleSpec, type TenantSpec } from "./schema/tenant.js";
import { SubjectSet } from "./subjects.js";
import { type Reference, referencesIn, render, resolve, type TemplateScope } from "./templates.js";

/** Owners choose their namespaces' labels, so the number of renderings that are kept has a bound. */
const MAX_VARIANTS = 1024;

interface RuleSource {
  spec: RuleSpec;
  path: string;
  selects: SelectorTest;
  body: RuleBody;
  references: Reference[];
  /** That of a rule with no templates, once it has been needed. */
  compiled?: Rule;
}

/** Why a namespace's rules cannot be applied. */
export class RuleFault {
  constructor(
    readonly rule: string,
    readonly reason: string,
  ) {}
}

/** A valid spec, ready to judge. */
export class CompiledSpec {
  readonly owners: SubjectSet;
  /** They select TenantOwners. */
  readonly ownerSelectors: readonly SelectorTest[];
  readonly objects: readonly NamespaceObject[];
  readonly ingress: IngressPolicy;
  readonly quotas: readonly Quota[];
  readonly rules: readonly RuleSource[];
  readonly guardedKeys: readonly GuardedKey[];
  readonly #variants = new Map<string, NamespaceRules | RuleFault>();

  constructor(
    readonly source: TenantSpec,
    name = "",
  ) {
    this.owners = new SubjectSet(source.owners ?? []);
    this.ingress = new IngressPolicy(source.ingressOptions);
    this.rules = (source.rules ?? []).map((spec, i) => {
      const body = { audience: spec.audience, enforce: spec.enforce };
      const selects = compileSelector(spec.namespaceSelector);
      return { spec, path: `spec.rules[${i}]`, selects, body, references: referencesIn(body) };
    });
    this.ownerSelectors = (source.permissions?.matchOwners ?? []).map((selector) => compileSelector(selector));
    this.objects = namespaceObjectsOf(name, source, this.rules);
    const ofObjects = this.objects.map(({ path, template }) => ({
      spec: {},
      path,
      references: referencesIn(template),
    }));
    this.guardedKeys = guardedKeysOf([...this.rules, ...ofObjects]);
    this.quotas = this.rules.flatMap(({ spec, path, selects }) =>
      (spec.quota ?? []).map((quota, i) => new Quota(quota, `${path}.quota[${i}]`, selects)),
    );
  }

  quotasFor(resource: string, namespaceLabels: Labels | undefined): readonly Quota[] {
    return this.quotas.filter((quota) => quota.meters.has(resource) && quota.selects(namespaceLabels));
  }

  /** Namespaces that select the same rules and fill in the same values share one result. */
  rulesIn(scope: TemplateScope, selected: KubeObject = scope.namespace): NamespaceRules | RuleFault {
    const kept = this.rules.filter(({ selects }) => selects(selected.metadata?.labels));
    const filled: string[][] = [];
    for (const { path, references } of kept) {
      try {
        filled.push([path, ...references.map((reference) => resolve(reference, scope))]);
      } catch (error) {
        if (error instanceof InputError) return new RuleFault(path, error.message);
        throw error;
      }
    }
    const key = JSON.stringify(filled);
    let variant = this.#variants.get(key);
    if (!variant) {
      if (this.#variants.size === MAX_VARIANTS) this.#variants.clear();
      const rules = kept.map((source) => compileIn(scope, source));
      variant = rules.find((rule) => rule instanceof RuleFault) ?? new NamespaceRules(rules as Rule[]);
      this.#variants.set(key, variant);
    }
    return variant;
  }
}

function compileIn(scope: TemplateScope, source: RuleSource): Rule | RuleFault {
  const { body, path, references } = source;
  if (references.length === 0) return (source.compiled ??= compileRule(body, path));
  const place = Place.root({ rendered: true }, path);
  const filled = ruleBody.read(
    render(body, (reference, field) =>
      field === "exp" ? quoteRegex(resolve(reference, scope)) : resolve(reference, scope),
    ),
    place,
  );
  const error = place.reading.problems.find(({ severity }) => severity === "error");
  return error
    ? new RuleFault(error.path, `with its templates filled in, it ${error.message}`)
    : compileRule(filled, path);
}

/** The rules of one namespace, before audiences drop any. */
export class NamespaceRules {
  readonly all: RuleSet;
  /** The audiences of the kind `Custom`, which may take the cluster to decide. */
  readonly customAudiences: readonly string[];
  readonly hasAudiences: boolean;
  readonly #byAudience = new Map<string, RuleSet>();

  constructor(private readonly rules: readonly Rule[]) {
    const members = rules.flatMap(({ audience }) => audience);
    this.all = new RuleSet(rules);
    this.hasAudiences = members.length > 0;
    this.customAudiences = [...new Set(members.flatMap(({ kind, name }) => (kind === "Custom" ? name : [])))];
  }

  forAudience(isRequester: (member: AudienceMember) => boolean): RuleSet {
    const kept = this.rules.map(({ audience }) => audience.length === 0 || audience.some(isRequester));
    const key = kept.map(Number).join("");
    let set = this.#byAudience.get(key);
    if (!set) {
      if (this.#byAudience.size === MAX_VARIANTS) this.#byAudience.clear();
      this.#byAudience.set(key, (set = new RuleSet(this.rules.filter((_, i) => kept[i]))));
    }
    return set;
  }
}
