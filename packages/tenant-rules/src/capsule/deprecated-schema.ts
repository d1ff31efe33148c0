import { regexProblem } from "../patterns.js";
import { choice, flag, type Infer, list, map, refine, scalar, type Shape, struct, text } from "../schema/shape.js";
import { labelSelector } from "../schema/values.js";

export const strings = list("", text(""));
export const anything = scalar<unknown>({}, () => undefined);
export const regex = refine(text(""), (source, place) => place.error(regexProblem(source)));

/** A field that we have nothing for. It may be there with the value that Capsule's CRD gives it, or empty. */
export const dropped = (advice: string, byDefault?: unknown): Shape<unknown> =>
  scalar({}, (value) => (value === byDefault || isEmpty(value) ? undefined : `cannot be converted: ${advice}`));

export function isEmpty(value: unknown): boolean {
  return value == null || (typeof value === "object" && Object.values(value).every(isEmpty));
}

export const metadataFields = { labels: map("", text("")), annotations: map("", text("")) };
const additionalMetadata = struct("", metadataFields);
const forbidden = struct("", { denied: strings, deniedRegex: regex });
const forbiddenFields = { forbiddenLabels: forbidden, forbiddenAnnotations: forbidden };

/** The fields of Capsule's Tenant that ours lacks. Most of them become rules. */
export const deprecatedFields = {
  namespaceOptions: struct("", {
    quota: anything,
    additionalMetadata,
    additionalMetadataList: list("", struct("", { namespaceSelector: labelSelector(""), ...metadataFields })),
    requiredMetadata: struct("", { labels: map("", regex), annotations: map("", regex) }),
    ...forbiddenFields,
    managedMetadataOnly: dropped(
      "Pratique removes no label that it did not write. Forbid labels with a deny rule",
      false,
    ),
  }),
  serviceOptions: struct("", {
    additionalMetadata,
    allowedServices: struct("", { nodePort: flag(""), externalName: flag(""), loadBalancer: flag("") }),
    externalIPs: struct("", { allowed: strings }),
    ...forbiddenFields,
  }),
  podOptions: struct("", { additionalMetadata }),
  containerRegistries: struct("", { allowed: strings, allowedRegex: regex }),
  imagePullPolicies: list("", choice("", ["Always", "IfNotPresent", "Never"])),
  resourceQuotas: struct("", {
    scope: choice("", ["Tenant", "Namespace"]),
    items: list("", struct("", { hard: map("", anything), scopes: anything, scopeSelector: anything })),
  }),
  data: dropped("move the values to the Tenant's annotations, which templates can read"),
};

export const deprecatedSpec = struct("", deprecatedFields);
export type DeprecatedSpec = Infer<typeof deprecatedSpec>;
export type AdditionalMetadata = Infer<typeof additionalMetadata>;
