import type { KubeObject, Problem } from "@pratique/core";

/** Of each severity, for one object. A problem takes far more memory than the `{}` that can cause it. */
const MAX_PROBLEMS = 1000;

/** What the rules have found in one object. */
export class Validation {
  readonly errors: Problem[] = [];
  readonly warnings: Problem[] = [];
  /** The errors that an update may keep, since older versions of Kubernetes stored such values. */
  readonly ratcheting = new Set<Problem>();

  constructor(
    readonly object: KubeObject,
    readonly oldObject?: KubeObject,
  ) {}
}

/** A place in an object, where rules report problems. Its text is put together only when there is one. */
export class FieldPath {
  constructor(
    readonly validation: Validation,
    private readonly above?: FieldPath,
    private readonly step: string | number = "",
    private readonly isBracketed = false,
  ) {}

  get parent(): FieldPath {
    return this.above ?? this;
  }

  get isUpdate(): boolean {
    return this.validation.oldObject !== undefined;
  }

  /** `name` may have several steps, such as `template.spec`. */
  child(name: string): FieldPath {
    return new FieldPath(this.validation, this, name);
  }

  /** An item of a list, or an entry of a map. */
  item(key: string | number): FieldPath {
    return new FieldPath(this.validation, this, key, true);
  }

  sibling(name: string): FieldPath {
    return this.parent.child(name);
  }

  fromRoot(name: string): FieldPath {
    return new FieldPath(this.validation, undefined, name);
  }

  error(message: string): void {
    this.#add(this.validation.errors, "error", message);
  }

  warn(message: string): void {
    this.#add(this.validation.warnings, "warning", message);
  }

  toString(): string {
    const start = this.above?.toString() ?? "";
    return this.isBracketed ? `${start}[${this.step}]` : `${start}${start && "."}${this.step}`;
  }

  #add(problems: Problem[], severity: Problem["severity"], message: string): void {
    if (problems.length < MAX_PROBLEMS) problems.push({ severity, path: this.toString(), message });
  }
}
