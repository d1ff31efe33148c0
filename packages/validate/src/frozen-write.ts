// V8 gives these errors no code.
const FROZEN_WRITE = /^Cannot (assign to read only property|(add|define) property .* not extensible|delete property)/;

/** V8's words for a write to a frozen object do not tell an author what they did wrong. Other errors pass through. */
export function explainFrozenWrite(error: unknown): unknown {
  if (!(error instanceof TypeError) || !FROZEN_WRITE.test(error.message)) return error;
  const advice = "the object is frozen and read-only during validation; copy it first, or change it in a mutation";
  return Object.assign(new TypeError(`${advice} (${error.message})`), { stack: error.stack });
}
