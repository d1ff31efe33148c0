import {
  type AdmissionRequest,
  type Admitter,
  andThen,
  type MaybePromise,
  messageOf,
  type Mode,
  type Phase,
  type Plugin,
  type Verdict,
  verdictInMode,
} from "@pratique/core";

/** Calls the plugins' hooks around each phase. One that throws denies the request, unless the mode says otherwise. */
export function hooked(admitter: Admitter, plugins: readonly Plugin[], mode?: Mode): Admitter {
  const withHooks = plugins.filter(({ hooks }) => hooks);
  if (withHooks.length === 0) return admitter;
  const callAll = (hook: (plugin: Plugin) => void): Verdict | undefined => {
    for (const plugin of withHooks) {
      try {
        hook(plugin);
      } catch (error) {
        const message = `a hook failed: ${messageOf(error)}`;
        return verdictInMode({ findings: [{ policy: plugin.name, action: "deny", code: 500, message }] }, mode);
      }
    }
    return undefined;
  };
  const around = (phase: Phase, request: AdmissionRequest, run: () => MaybePromise<Verdict>): MaybePromise<Verdict> =>
    callAll(({ hooks }) => hooks?.before?.(phase, request)) ??
    andThen(run(), (verdict) => callAll(({ hooks }) => hooks?.after?.(phase, request, verdict)) ?? verdict);
  return {
    mutate: (request, call) => around("mutate", request, () => admitter.mutate(request, call)),
    validate: (request, call) => around("validate", request, () => admitter.validate(request, call)),
  };
}
