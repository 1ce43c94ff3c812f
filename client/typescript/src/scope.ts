const OWNER = "user:";
// What a template makes of an id that is missing.
const MISSING = /^(user:)?\s*$|^user:(undefined|null|NaN|\[object Object\])$/;

/** The tags that a client keeps to. They can be added to, and never taken away. */
export class Scope {
  constructor(
    readonly tags: readonly string[] = [],
    private readonly owners: readonly string[] = [],
  ) {}

  /** Refuses a missing tag or id, which would mean everybody, or all the users who lack one. */
  narrowed(tags: readonly string[]): Scope {
    if (!Array.isArray(tags))
      throw new TypeError(`tags is an array of strings, and not ${JSON.stringify(tags)}`);
    for (const tag of tags) {
      if (typeof tag !== "string" || MISSING.test(tag)) {
        throw new TypeError(
          `A tag is a string with an id, such as "user:ana", and not ${JSON.stringify(tag)}`,
        );
      }
    }
    return new Scope(
      [...new Set([...this.tags, ...tags])],
      this.owners.length ? this.owners : ownersIn(tags),
    );
  }

  forReading(): { tags?: readonly string[]; tags_match?: "all_strict" } {
    return this.tags.length ? { tags: this.tags, tags_match: "all_strict" } : {};
  }

  /** A tag narrows a read, but another user's tag on a write would show the text to that user. */
  forWriting(): { tags: readonly string[] } {
    const other = ownersIn(this.tags).find((tag) => !this.owners.includes(tag));
    if (other) throw new TypeError(`A client for ${this.owners[0]} cannot write for ${other}`);
    return { tags: this.tags };
  }
}

function ownersIn(tags: readonly string[]): string[] {
  return tags.filter((tag) => tag.startsWith(OWNER));
}
