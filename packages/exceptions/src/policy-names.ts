export interface PolicyName {
  id: string;
  name: string;
}

/** Whether an entry of `spec.policies` is the policy's id or its name. */
export function namesPolicy(pattern: string, { id, name }: PolicyName): boolean {
  if (!pattern.includes("*")) return pattern === id || pattern === name;
  const parts = pattern.split("*");
  return fits(id, parts) || fits(name, parts);
}

/** Not a RegExp, which many stars would make backtrack. */
function fits(text: string, parts: string[]): boolean {
  const [first = "", last = ""] = [parts[0], parts.at(-1)];
  let position = first.length;
  for (const part of parts.slice(1, -1)) {
    const found = text.indexOf(part, position);
    if (found === -1) return false;
    position = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && position <= text.length - last.length;
}
