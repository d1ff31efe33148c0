import { type Case, placeOf, type Remark } from "./cases.js";
import { characterReference, escapeMarkup } from "./markup.js";

export function renderJunit(command: string, cases: Case[]): string {
  const suite = `pratique ${command}`;
  const failures = cases.filter(({ remarks }) => remarks.some(isError)).length;
  const totals = attributes({ name: suite, tests: cases.length, failures, errors: 0 });
  return `<?xml version="1.0" encoding="UTF-8"?>
<testsuites${totals}>
  <testsuite${totals}>
${cases.map((one) => renderCase(one, suite)).join("")}  </testsuite>
</testsuites>
`;
}

const isError = ({ level }: Remark): boolean => level === "error";
const describe = (remarks: Remark[]): string => remarks.map(({ rule, message }) => `${rule}: ${message}`).join("\n");

function renderCase(one: Case, suite: string): string {
  const place = placeOf(one);
  const [errors, others] = [one.remarks.filter(isError), one.remarks.filter((remark) => !isError(remark))];
  const summary = attributes({ message: describe(errors.slice(0, 1)) });
  const failure = errors.length > 0 ? `<failure${summary}>${escapeMarkup(describe(errors))}</failure>` : "";
  const output = others.length > 0 ? `<system-out>${escapeMarkup(describe(others))}</system-out>` : "";
  const identity = attributes({ name: one.name, classname: place?.file ?? suite, ...place });
  return `    <testcase${identity}>${failure}${output}</testcase>\n`;
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escapeMarkup(String(value)).replace(/[\n\t]/g, characterReference)}"`)
    .join("");
}
