import { Capability, Log } from "pratique";
import { spinLater } from "./spinners.js";

export { spinners } from "./spinners.js";

export const scheduled = new Capability({ name: "scheduled" });

function run(): Promise<never> {
  Log.info("the schedule has begun");
  return spinLater();
}

scheduled.OnSchedule({ name: "schedule-after-await", every: 10, unit: "seconds", run });
