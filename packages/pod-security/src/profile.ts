/** From the most permissive to the strictest. */
export const LEVELS = ["privileged", "baseline", "restricted"] as const;
export type Level = (typeof LEVELS)[number];

/** One of the Pod Security Standards, as one release of Kubernetes defines it. */
export interface Profile {
  level: Level;
  /** `v1.30`, say, or `latest`, which is the default. */
  version?: string;
}

/** The newest release whose standards are known here. A later version means this one, as it does to its API server. */
export const LATEST_MINOR = 34;

export function isLevel(text: unknown): text is Level {
  return LEVELS.includes(text as Level);
}

/** The 30 of `v1.30`. Undefined if the text is no version. */
export function minorOf(version: string): number | undefined {
  if (version === "latest") return LATEST_MINOR;
  return /^v1\.(0|[1-9]\d*)$/.test(version) ? Math.min(Number(version.slice(3)), LATEST_MINOR) : undefined;
}

export function nameOf({ level, version = "latest" }: Profile): string {
  return `${level}:${version}`;
}
