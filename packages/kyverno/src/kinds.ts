import type { Kind } from "./kind.js";

/** The kinds of `policies.kyverno.io`, without their twins. Each is imported when the first of its documents is read. */
export const KINDS: Record<string, () => Promise<Kind>> = {
  ValidatingPolicy: async () => (await import("./kinds/validating.js")).validatingPolicy,
  MutatingPolicy: async () => (await import("./kinds/mutating.js")).mutatingPolicy,
  ImageValidatingPolicy: async () => (await import("./images/kind.js")).imageValidatingPolicy,
  GeneratingPolicy: async () => (await import("./background/generating/read.js")).generatingPolicy,
  DeletingPolicy: async () => (await import("./background/deleting/read.js")).deletingPolicy,
  PolicyException: async () => (await import("./exception.js")).policyException,
};
