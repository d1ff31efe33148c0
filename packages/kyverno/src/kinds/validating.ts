import { autogenField } from "../autogen.js";
import { differencesFromKyverno } from "../differences.js";
import type { Kind } from "../kind.js";
import { readCommon } from "../policy.js";
import { admissionFields, list, nativeFields, TEXT, toggle } from "../shapes.js";
import { readChecks, validatingPlugins, type ValidationsSpec } from "../validation.js";

export const validatingPolicy: Kind<ValidationsSpec> = {
  fields: () => ({
    ...admissionFields(),
    ...nativeFields("failurePolicy", "validations", "auditAnnotations"),
    validationActions: list(TEXT),
    autogen: autogenField({ validatingAdmissionPolicy: toggle() }),
  }),
  read(document) {
    // The authorizer would answer a twin's questions about other namespaces.
    const policy = readCommon(document, { withoutAuthorizer: document.namespace !== undefined });
    const checks = readChecks(document, policy);
    return {
      policies: [policy],
      lint: () => differencesFromKyverno(policy, document.spec, checks.controllers),
      toPlugins: (context) => validatingPlugins(policy, checks, context),
    };
  },
};
