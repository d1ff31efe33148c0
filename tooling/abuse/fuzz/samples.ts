import { readFileSync } from "node:fs";
import type { KubeObject } from "@pratique/core";
import { parseDocuments } from "@pratique/loader";
import { POD } from "../inputs/reviews.js";

export const SAMPLE_TEXT = readFileSync(new URL("samples.yaml", import.meta.url), "utf8");

const [tenant = {}, kyvernoPolicy = {}, namespace = {}, ...others] = (
  await parseDocuments(SAMPLE_TEXT, "samples.yaml")
).map(({ object }): KubeObject => object);

export { kyvernoPolicy, namespace, tenant };

/** Objects that the Tenant judges. */
export const TENANTS_OBJECTS: KubeObject[] = [POD, namespace, ...others];
