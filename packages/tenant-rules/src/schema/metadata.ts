import { labelKeyProblem, labelValueProblem } from "@pratique/core";
import { isKeyPattern, keyRegex, regexProblem } from "../patterns.js";
import { flag, type Infer, list, map, nonEmpty, type Place, refine, struct, text } from "./shape.js";
import { matcher, templated } from "./values.js";

export const METADATA_FIELDS = ["labels", "annotations"] as const;
export type MetadataField = (typeof METADATA_FIELDS)[number];

const keyRule = struct("The rule for the keys that this key matches.", {
  required: flag("In an allow rule: some such key must be present."),
  values: list("Values of such keys. With none, any value will do.", matcher),
  default: templated(text("Written if the key is absent.")),
  managed: templated(text("Always written, and kept on the objects that exist.")),
});

type KeyRule = Infer<typeof keyRule>;

export const metadataEntry = refine(
  struct(
    "Rules for the labels and annotations of some kinds.",
    {
      apiGroups: list(
        "The kinds' groups. By default core v1.",
        templated(text("A group, or group/version. * stands for any run of characters.")),
      ),
      kinds: nonEmpty(
        list(
          "The kinds. Namespaces are covered only if Namespace is listed.",
          templated(nonEmpty(text("A kind. * stands for any run of characters."))),
        ),
      ),
      labels: map("By key: a regex over the whole key, in which * stands for any run of characters.", keyRule),
      annotations: map("By key, as for labels.", keyRule),
    },
    ["kinds"],
  ),
  (entry, place) => {
    const hasWildcard = [...entry.kinds, ...(entry.apiGroups ?? [])].some((name) => name.includes("*"));
    const rules = METADATA_FIELDS.flatMap((field) =>
      Object.entries(entry[field] ?? {}).map(([key, rule]) => ({ field, key, rule })),
    );
    if (rules.length === 0) place.error("needs labels or annotations");
    for (const { field, key, rule } of rules) {
      const at = place.field(field).item(key);
      checkKey(key.trim(), rule, at);
      if (field === "labels") checkLabelValues(rule, at);
      if (hasWildcard && rule.managed !== undefined) at.field("managed").error("needs kinds and apiGroups without *");
    }
  },
);

export type MetadataEntry = Infer<typeof metadataEntry>;

function checkKey(key: string, rule: KeyRule, place: Place): void {
  place.error(isKeyPattern(key) ? regexProblem(keyRegex(key)) : labelKeyProblem(key));
  for (const sort of ["default", "managed"] as const) {
    if (rule[sort] !== undefined && isKeyPattern(key)) place.field(sort).error("needs one key, not a pattern");
  }
}

function checkLabelValues(rule: KeyRule, place: Place): void {
  for (const sort of ["default", "managed"] as const) {
    const value = rule[sort];
    const problem = value === undefined || value.includes("{{") ? undefined : labelValueProblem(value);
    if (problem) place.field(sort).warn(`the API server will refuse the objects that get it: ${problem}`);
  }
}
