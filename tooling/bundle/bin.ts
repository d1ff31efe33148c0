#!/usr/bin/env node
import { run } from "../../apps/cli/src/program.js";

await run();
