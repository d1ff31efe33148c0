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

/** The first line of a result: `denied   Pod shop/web  deploy/web.yaml:12`. `status` is padded and coloured already. */
export function heading(status: string, { kind, namespace, name }: Resource, source: string, colors: Colors): string {
  const title = [kind, [namespace, name].filter(Boolean).join("/")].filter(Boolean).join(" ");
  return `${status} ${colors.bold(hanging(title, 8))}  ${colors.dim(hanging(source, 8))}`;
}
