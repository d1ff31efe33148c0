import { DYN, func, type Library, STRING } from "@pratique/cel";
import { loadYamlParser } from "@pratique/loader";
import { parsed } from "./json.js";

/** An alias can stand for much more than its text. */
const STEPS_FOR_ALIASES = 10_000_000;

/** Kyverno reads YAML with the library that kubectl uses, and takes the first document. */
export async function yamlLibrary(): Promise<Library> {
  const parse = await loadYamlParser();
  const stepsFor = (text: string): number =>
    text.length * 60 + (text.includes("&") && text.includes("*") ? STEPS_FOR_ALIASES : 0);
  return {
    overloads: [
      func("yaml.parse", [STRING], DYN, (text: string) =>
        parsed("yaml.parse", stepsFor(text), () => parse(text)[0] ?? null),
      ),
    ],
  };
}
