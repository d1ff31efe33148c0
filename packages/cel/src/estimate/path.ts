/**
 * The way from a variable to a part of it. The API server builds these with Go's `append`, so a path that has room to
 * grow shares its storage with its extensions, and a later extension overwrites an earlier one's last step. That
 * changes which size some loops are charged for, so it is kept.
 */
export class Path {
  static readonly NONE = new Path([], 0, 0);

  private constructor(
    private readonly storage: string[],
    readonly length: number,
    private readonly capacity: number,
  ) {}

  get steps(): string[] {
    return this.storage.slice(0, this.length);
  }

  extend(step: string): Path {
    if (this.length === this.capacity)
      return new Path([...this.steps, step], this.length + 1, Math.max(1, this.capacity * 2));
    this.storage[this.length] = step;
    return new Path(this.storage, this.length + 1, this.capacity);
  }
}
