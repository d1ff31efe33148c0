import { type Case, placeOf } from "./cases.js";
import { repositoryPaths } from "./repository-path.js";
import { withoutCiCommands, withoutControls } from "./terminal.js";

/** GitHub Actions' workflow commands, one line for each remark. */
export function renderAnnotations(cases: Case[]): string {
  const pathOf = repositoryPaths();
  const lines = cases.flatMap((one) => {
    const place = placeOf(one);
    const inRepository = place && { ...place, file: pathOf(place.file) };
    return one.remarks.map(({ level, rule, message }) => {
      const properties = Object.entries({ ...inRepository, title: rule }).map(
        ([name, value]) => `${name}=${escape(String(value), /[%\n:,]/g)}`,
      );
      const text = escape(`${one.name}: ${message}`, /[%\n]/g);
      return `::${level === "note" ? "notice" : level} ${properties.join(",")}::${text}\n`;
    });
  });
  return lines.join("");
}

function escape(text: string, special: RegExp): string {
  return withoutCiCommands(withoutControls(text).replace(special, encodeURIComponent));
}
