import type { Part } from "./part.js";
import { aliases } from "./parts/aliases.js";
import { bodies } from "./parts/bodies.js";
import { cel } from "./parts/cel.js";
import { fuzz } from "./parts/fuzz.js";
import { slow } from "./parts/slow.js";
import { soak } from "./parts/soak.js";
import { spin } from "./parts/spin.js";

export const PARTS: Record<string, Part> = { spin, bodies, slow, aliases, cel, fuzz, soak };
