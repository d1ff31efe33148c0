/** An amount in billionths, and the notation that it was written in. */
export interface Amount {
  nanos: bigint;
  notation: "decimal" | "binary" | "exponent";
}

const QUANTITY = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE]i)|[eE]([+-]?\d{1,3})|([numkMGTPE]?))$/;
const DECIMAL = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const BILLION = 1_000_000_000n;

export function parseAmount(text: string): Amount | undefined {
  const parts = text === "" ? null : QUANTITY.exec(text);
  if (!parts) return undefined;
  const [, sign, whole = "", fraction = "", binary, exponent, decimal = ""] = parts;
  const power = Number(exponent ?? DECIMAL.indexOf(decimal) * 3 - 9) + 9 - fraction.length;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(BINARY.indexOf(binary ?? ""));
  const unit = 10n ** BigInt(Math.abs(power));
  const size = power >= 0 ? digits * unit : (digits + unit - 1n) / unit;
  return { nanos: sign === "-" ? -size : size, notation: binary ? "binary" : exponent ? "exponent" : "decimal" };
}

export function formatAmount({ nanos, notation }: Amount): string {
  if (nanos === 0n) return "0";
  const isBinary = notation === "binary" && nanos % (1024n * BILLION) === 0n;
  const base = isBinary ? 1024n : 1000n;
  let digits = isBinary ? nanos / BILLION : nanos;
  let steps = 0;
  for (; digits % base === 0n; steps++) digits /= base;
  if (notation === "exponent") return steps === 3 ? String(digits) : `${digits}e${steps * 3 - 9}`;
  return `${digits}${(isBinary ? BINARY : DECIMAL)[steps] ?? ""}`;
}
