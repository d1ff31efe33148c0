import { Document, visit } from "yaml";

/** Text that kubectl may read as a number, a boolean, null or a merge, or in which it would meet a line break. */
const AMBIGUOUS = /^[-+.\d][\w.:+-]*$|^(y|n|yes|no|on|off|true|false|null|~|<<|=)$|[\u007f-\u009f\u2028\u2029\ufeff]/i;

/** YAML that kubectl reads back as the same value. */
export function toYaml(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === "string" && AMBIGUOUS.test(node.value)) node.type = "QUOTE_DOUBLE";
    },
  });
  return document
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true })
    .replace(/[\u007f-\u009f\u2028\u2029\ufeff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
