import { runServerThread } from "@pratique/server/thread";
import { provideAuthoringModules } from "./authoring-modules.js";

// What each worker thread of `pratique serve` runs.
runServerThread({ provide: provideAuthoringModules });
