import { type Host, InputError, isEnforcing } from "@pratique/core";
import type { LoadedFile } from "@pratique/loader";

/**
 * Tells modules which of Pepr's processes this thread stands for: an admission Pod, the watcher Pod, or `pepr build`.
 * Each worker thread has an environment of its own.
 */
export function setWatchMode({ isBuild, neverAdmits = false }: Host): void {
  if (isBuild) {
    process.env.PEPR_MODE = "build";
    delete process.env.PEPR_WATCH_MODE;
    return;
  }
  if (process.env.PEPR_MODE === "build") delete process.env.PEPR_MODE;
  process.env.PEPR_WATCH_MODE = String(neverAdmits);
}

/** In one thread with admission, such a module would skip the set-up that its controllers rely on. */
export function refuseSharedThread(host: Host, { plugins, files }: LoadedFile): void {
  const isShared = host.connection && isEnforcing(host) && !host.neverLeads && !host.neverAdmits;
  if (!isShared || process.env.PEPR_MODE === "dev" || !plugins.some(({ controllers }) => controllers?.length)) return;
  const reader = files.find(({ code }) => code.includes("PEPR_WATCH_MODE"));
  if (!reader) return;
  throw new InputError(
    `${reader.path}: reads PEPR_WATCH_MODE, so its actions and its watches cannot share a thread; ` +
      "use --workers 1 or more, give each a server with --role, or set PEPR_MODE=dev",
  );
}
