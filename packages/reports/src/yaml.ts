import {
  CORE_SCHEMA,
  DEFAULT_SCALAR_STYLE_RULES,
  dump,
  intCoreTag,
  SCALAR_STYLE,
  type ScalarStyleRule,
  strTag,
} from "js-yaml";
import { withoutCiCommands } from "./terminal.js";

/** Text that kubectl may read as a number, a boolean, null or a merge. */
const AMBIGUOUS = /^[-+.\d][\w.:+-]*$|^(y|n|yes|no|on|off|true|false|null|~|<<|=)$/i;

const quoteAmbiguous: ScalarStyleRule = (layout) => {
  const { tag, value } = layout.node;
  // Only in double quotes can a CI runner's command be escaped.
  if (tag === strTag.tagName && (AMBIGUOUS.test(value) || withoutCiCommands(value) !== value))
    layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
};

const scalarStyleRules = [quoteAmbiguous, ...Object.values(DEFAULT_SCALAR_STYLE_RULES)];

const schema = CORE_SCHEMA.withTags({
  ...intCoreTag,
  identify: (value) => typeof value === "bigint" || intCoreTag.identify(value),
});

/** YAML that kubectl reads back as the same value. */
export function toYaml(value: unknown): string {
  const yaml = dump(value, {
    schema,
    scalarStyleRules,
    quoteStyle: "double",
    lineWidth: -1,
    noRefs: true,
    skipInvalid: true,
  });
  return withoutCiCommands(yaml);
}
