/** What a policy's controller shares with the one that keeps the status of policies from the cluster. */
export class Activity {
  /** For a policy from the cluster: whether this is known to be its stored version still. Absent for one from a file. */
  isCurrent: (() => boolean) | undefined;
  onChange: (() => void) | undefined;
  /** When a DeletingPolicy last ran. */
  lastRunAt: number | undefined;
  /** By what each is about. */
  readonly failures = new Map<string, string>();

  /** With no message, the work has succeeded. */
  note(subject: string, message?: string): void {
    if (this.failures.get(subject) === message) return;
    if (message === undefined) this.failures.delete(subject);
    else this.failures.set(subject, message);
    this.onChange?.();
  }
}
