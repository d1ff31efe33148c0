import { quote, type Rule } from "./rules.js";

const MACROS = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];
const EVERY = /^@every [-+]?(0|((\d+(\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$/;

const FIELDS = [
  { title: "minute", least: 0, most: 59, names: [] },
  { title: "hour", least: 0, most: 23, names: [] },
  { title: "day of the month", least: 1, most: 31, names: [] },
  { title: "month", least: 1, most: 12, names: "jan feb mar apr may jun jul aug sep oct nov dec".split(" ") },
  { title: "day of the week", least: 0, most: 6, names: "sun mon tue wed thu fri sat".split(" ") },
];

function isRange(text: string, { least, most, names }: (typeof FIELDS)[number]): boolean {
  const [, range = "", step = "1"] = /^([^/]*)(?:\/\+?(\d+))?$/.exec(text) ?? [];
  if (Number(step) === 0) return false;
  if (/^[*?](-|$)/.test(range)) return true;
  const ends = range.split("-").map((end) => {
    const named = names.indexOf(end.toLowerCase());
    return named === -1 ? Number(/^\+?\d+$/.exec(end)?.[0]) : least + named;
  });
  const [first = NaN, last = first] = ends;
  return ends.length <= 2 && least <= first && first <= last && last <= most;
}

function faultOf(schedule: string): string | undefined {
  if (schedule.startsWith("@"))
    return MACROS.includes(schedule) || EVERY.test(schedule)
      ? undefined
      : `must be one of ${MACROS.join(", ")} or @every DURATION`;
  const parts = schedule.trim().split(/\s+/);
  if (parts.length !== FIELDS.length)
    return "must have five fields: minute, hour, day of the month, month and day of the week";
  for (const [i, field] of FIELDS.entries()) {
    const wrong = parts[i]?.split(",").find((range) => range !== "" && !isRange(range, field));
    if (wrong !== undefined)
      return `has ${quote(wrong)} for the ${field.title}, which goes from ${field.least} to ${field.most}`;
  }
  return undefined;
}

/** A time zone before the fields is passed over. */
export const cronSchedule: Rule<string> = (schedule, at) => {
  const fault = faultOf(schedule.replace(/^(CRON_)?TZ=\S* +/, ""));
  if (fault) at.error(`${quote(schedule)} ${fault}`);
};
