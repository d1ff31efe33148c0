import { InputError } from "@pratique/core";
import { Environment } from "./environment.js";
import { arithmeticLibrary } from "./libraries/arithmetic.js";
import { authorizerLibrary, authorizerSelectorsLibrary } from "./libraries/authorizer.js";
import { calendarLibrary } from "./libraries/calendar.js";
import { cidrLibrary } from "./libraries/cidr.js";
import { comparisonLibrary, mixedOrderingLibrary } from "./libraries/comparison.js";
import { conversionLibrary } from "./libraries/conversions.js";
import { ipLibrary } from "./libraries/ip.js";
import { listExtensionsLibrary } from "./libraries/list-extensions.js";
import { listsLibrary } from "./libraries/lists.js";
import { literalFormatsLibrary, uniformLiteralsLibrary } from "./libraries/literal-checks.js";
import { namedFormatsLibrary } from "./libraries/named-formats.js";
import { optionalsLibrary } from "./libraries/optionals.js";
import { quantityLibrary } from "./libraries/quantity.js";
import { regexLibrary } from "./libraries/regex.js";
import { semverLibrary } from "./libraries/semver.js";
import { setsLibrary } from "./libraries/sets.js";
import { standardLibrary } from "./libraries/standard.js";
import { stringFormatLibrary } from "./libraries/string-format.js";
import { stringsLibrary } from "./libraries/strings.js";
import { twoVariablesLibrary } from "./libraries/two-variables.js";
import { urlsLibrary } from "./libraries/urls.js";
import type { Library } from "./library.js";

/** The libraries by the minor version of Kubernetes that brought them. */
export const LIBRARIES_SINCE: readonly (readonly [number, ...Library[]])[] = [
  [0, standardLibrary, arithmeticLibrary, comparisonLibrary, conversionLibrary, calendarLibrary],
  [0, uniformLiteralsLibrary, regexLibrary, urlsLibrary, listsLibrary, stringsLibrary],
  [27, authorizerLibrary],
  [28, mixedOrderingLibrary, optionalsLibrary, quantityLibrary],
  [29, literalFormatsLibrary, stringFormatLibrary, setsLibrary],
  [30, ipLibrary, cidrLibrary],
  [31, namedFormatsLibrary, authorizerSelectorsLibrary],
  [32, twoVariablesLibrary],
  [33, semverLibrary],
  [34, listExtensionsLibrary],
];
const RESERVED_FIELD_NAMES_SINCE = 31;

const DEFAULT_KUBERNETES_VERSION = "1.34";

export interface KubernetesOptions {
  /** The API server's version: `1.34`, or `v1.34.3`. By default 1.34. */
  version?: string | undefined;
  /**
   * Whether the expression is in the cluster already, and so gets all that the server has. By default it is new or
   * edited, and gets only what the version before had, so that the cluster can be rolled back.
   */
  stored?: boolean | undefined;
}

const environments = new Map<number, Environment>();

/** CEL as that API server has it, with no variables yet. Throws an `InputError` if the version is malformed. */
export function kubernetesEnvironment({
  version = DEFAULT_KUBERNETES_VERSION,
  stored = false,
}: KubernetesOptions = {}): Environment {
  const minor = /^v?1\.([1-9]\d?)(?:\.\d+(?:[-+].*)?)?$/.exec(version)?.[1];
  if (minor === undefined)
    throw new InputError(`"${version}" is not a Kubernetes version, such as ${DEFAULT_KUBERNETES_VERSION}`);
  const level = Number(minor) - (stored ? 0 : 1);
  let environment = environments.get(level);
  if (!environment) {
    const libraries = LIBRARIES_SINCE.flatMap(([since, ...brought]) => (since <= level ? brought : []));
    environment = Environment.empty(level >= RESERVED_FIELD_NAMES_SINCE).extend(...libraries);
    environments.set(level, environment);
  }
  return environment;
}
