import type { KubeObject } from "@pratique/core";
import { type Colors, hanging } from "./terminal.js";

/** Which object a result is about. */
export interface Resource {
  apiVersion?: string;
  kind?: string;
  namespace?: string;
  name?: string;
}

export function resourceOf({ apiVersion, kind, metadata }: KubeObject): Resource {
  return { apiVersion, kind, namespace: metadata?.namespace, name: metadata?.name ?? metadata?.generateName };
}

/** `Pod shop/web`. */
export function titleOf({ kind, namespace, name }: Resource): string {
  return [kind, [namespace, name].filter(Boolean).join("/")].filter(Boolean).join(" ");
}

/** The first line of a result: `denied  Pod shop/web  deploy/web.yaml:12`. `status` is padded and coloured already. */
export function heading(status: string, resource: Resource, source: string, colors: Colors): string {
  return `${status} ${colors.bold(hanging(titleOf(resource), 8))}  ${colors.dim(hanging(source, 8))}`;
}
