import { InputError } from "@pratique/core";
import { Cron } from "croner";

/** The first run after a time. Undefined if there is none. */
export type Schedule = (after: number) => number | undefined;

/** Cron in UTC. As in Kyverno, a sixth field is the year, and a seventh goes in front, for the seconds. Throws for anything else. */
export function parseSchedule(text: string): Schedule {
  const fields = text.trim().split(/\s+/);
  // The library would take a date for a single run.
  if (text.includes(":") || (fields.length < 5 && !text.startsWith("@")))
    throw new InputError("must have five fields: minute, hour, day of the month, month and day of the week");
  const cron = new Cron((fields.length === 6 ? ["0", ...fields] : fields).join(" "), {
    utcOffset: 0,
    sloppyRanges: true,
  });
  const next: Schedule = (after) => cron.nextRun(new Date(after))?.getTime();
  next(0);
  return next;
}
