import { eventWriter } from "./k8s/events.js";
import { K8s } from "./k8s/k8s.js";
import { containers, getOwnerRefFrom, heredoc, sanitizeResourceName } from "./sdk.js";

/** Creates an Event about an object, which `kubectl describe` then shows. `event` holds the `message`. */
const writeEvent = eventWriter(K8s);

export const sdk = Object.freeze({ containers, getOwnerRefFrom, heredoc, sanitizeResourceName, writeEvent });
