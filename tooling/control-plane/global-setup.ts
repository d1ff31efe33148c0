import { ensureTools, ensurePrograms, HOW_TO_GET_PROGRAMS } from "./programs.js";

export function setup(): () => void {
  if (ensurePrograms() && ensureTools()) return () => undefined;
  if (process.env.CI === "true") throw new Error(`The end-to-end tests cannot run. ${HOW_TO_GET_PROGRAMS}`);
  const rule = "!".repeat(100);
  const warn = (): void => console.error(`${rule}\nEND-TO-END TESTS ARE SKIPPED. ${HOW_TO_GET_PROGRAMS}\n${rule}`);
  warn();
  return warn;
}
