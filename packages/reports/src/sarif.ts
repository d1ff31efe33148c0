import { isAbsolute, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { type Case, placeOf } from "./cases.js";

/** A SARIF 2.1.0 log. */
export function toSarif(cases: Case[]): object {
  const results = cases.flatMap((one) => {
    const place = placeOf(one);
    const physicalLocation = place && {
      artifactLocation: { uri: uriOf(place.file) },
      region: { startLine: place.line },
    };
    return one.remarks.map(({ level, rule, message }) => ({
      ruleId: rule,
      level,
      // In SARIF's plain text, `[words](target)` is a link.
      message: { text: `${one.name}: ${message}`.replaceAll("](", "\\](") },
      locations: [{ physicalLocation, logicalLocations: [{ fullyQualifiedName: one.name }] }],
    }));
  });
  const rules = [...new Set(results.map(({ ruleId }) => ruleId))].map((id) => ({ id }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "pratique", rules } }, results }],
  };
}

function uriOf(file: string): string {
  return isAbsolute(file) ? pathToFileURL(file).href : file.split(sep).map(encodeURIComponent).join("/");
}
