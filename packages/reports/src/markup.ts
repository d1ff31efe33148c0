import { withoutCiCommands, withoutControls } from "./terminal.js";

export const characterReference = (char: string): string => `&#${char.charCodeAt(0)};`;

/**
 * Users' text for XML or HTML, in an element or between double quotes. XML cannot hold most control characters in any
 * form, nor the last two of the basic plane.
 */
export function escapeMarkup(text: string): string {
  const xml = withoutControls(text)
    .replace(/[\ufffe\uffff]/g, "\ufffd")
    .replace(/[&<>"]/g, characterReference);
  return withoutCiCommands(xml, characterReference);
}
