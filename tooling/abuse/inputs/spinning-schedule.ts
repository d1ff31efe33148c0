import { Capability } from "pratique";
import { spinLater } from "./spinners.js";

export { spinners } from "./spinners.js";

export const scheduled = new Capability({ name: "scheduled" });

scheduled.OnSchedule({ name: "schedule-after-await", every: 10, unit: "seconds", run: spinLater });
