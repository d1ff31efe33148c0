export { checkReport } from "./check-report.js";
export { type Checked, type CheckResult, describeFinding, toCheckResult } from "./check-result.js";
export { lintReport, type LintResult } from "./lint.js";
export { maskLog } from "./log-mask.js";
export { type Judge, maskingLiveSecrets, maskingScan, maskingSecrets, objectsIn } from "./masking.js";
export { type Format, FORMATS, jsonText, renderReport, type Report } from "./output.js";
export { policyListReport } from "./policy-list.js";
export { SHOW_SECRETS } from "./redaction.js";
export { resourceOf } from "./resource.js";
export { scanReport } from "./scan-report.js";
export { type ScanResult, toScanResult } from "./scan-result.js";
export { maskOf, SecretValues } from "./secret-mask.js";
export {
  type Colors,
  countOf,
  hanging,
  NO_COLORS,
  outputColors,
  printable,
  printError,
  printNotice,
  withoutCiCommands,
} from "./terminal.js";
