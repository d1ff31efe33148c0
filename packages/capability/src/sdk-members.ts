import { writeEvent } from "./k8s/events.js";
import { containers, getOwnerRefFrom, heredoc, sanitizeResourceName } from "./sdk.js";

export const sdk = Object.freeze({ containers, getOwnerRefFrom, heredoc, sanitizeResourceName, writeEvent });
