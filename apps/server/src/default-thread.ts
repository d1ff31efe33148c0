import { runServerThread } from "./thread.js";

runServerThread();
