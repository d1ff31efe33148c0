export { CompileError } from "./compile-error.js";
export type { CompileOptions, Environment } from "./environment.js";
export { MAX_UINT64, Range } from "./estimate/range.js";
export type { Variables } from "./evaluate/frame.js";
export { kubernetesEnvironment, type KubernetesOptions } from "./kubernetes.js";
export { AUTHORIZER_VARIABLES, authorizerValues, type AuthorizationQuery } from "./libraries/authorizer.js";
export { JSON_PATCH, misnamedInitializers, mutationLibrary, OBJECT } from "./libraries/mutation.js";
export { formatFaults, type FormatName } from "./libraries/named-formats.js";
export { compileRegex } from "./libraries/regex-compiler.js";
export { testRegex } from "./libraries/regex-search.js";
export { bindingsLibrary } from "./libraries/bindings.js";
export { encodersLibrary } from "./libraries/encoders.js";
export { mathLibrary, roundHalfAway } from "./libraries/math.js";
export { regexExtensionsLibrary } from "./libraries/regex-extensions.js";
export { sampleOf } from "./libraries/regex-sample.js";
export { isMap, lookUp } from "./values/maps.js";
export { uniformLiteralsLibrary } from "./libraries/literal-checks.js";
export { attempt, func, method, type Library, type Overload } from "./library.js";
export { spend, spendOnItems, spendOnText, WorkMeter } from "./meter.js";
export { COST_LIMIT, type EvaluateOptions, type Evaluation, type Program } from "./program.js";
export { type Call, dottedName, type Expr, RESERVED_WORDS, walk } from "./syntax/ast.js";
export { escapeProperty, unescapeProperty } from "./values/escaping.js";
export { describe, typeOf } from "./values/inspect.js";
export { LazyObject } from "./values/lazy-object.js";
export { double, floatOf, Uint } from "./values/numbers.js";
export { readDuration } from "./values/openapi-formats.js";
export { Optional } from "./values/optional.js";
export { schemaValue, type ValueSchema } from "./values/schema-value.js";
export { Bytes } from "./values/text.js";
export { Duration, FIRST_INSTANT, Timestamp } from "./values/time.js";
export { toJson } from "./values/to-json.js";
export {
  BOOL,
  BYTES,
  DOUBLE,
  DURATION,
  DYN,
  INT,
  libraryType,
  listOf,
  mapOf,
  NULL,
  objectType,
  optionalOf,
  STRING,
  TIMESTAMP,
  typeParameter,
  UINT,
  type Type,
} from "./values/types.js";
export { CelObject, ErrorValue, type ValueOrError, type Value } from "./values/value.js";
export { explainResult } from "./explain.js";
