#!/usr/bin/env node
import { run } from "../dist/program.js";

await run();
