/** First in, first out. Adding a value that is waiting already changes nothing. */
export class Queue<Value> {
  readonly #values = new Set<Value>();
  /** A set's iterator sees later additions. A new one would have to step over every value deleted so far. */
  readonly #head = this.#values.values();
  #first: Value | undefined;

  get size(): number {
    return this.#values.size;
  }

  add(value: Value): void {
    this.#values.add(value);
  }

  peek(): Value | undefined {
    if (this.size > 0) this.#first ??= this.#head.next().value;
    return this.#first;
  }

  shift(): Value | undefined {
    const first = this.peek();
    this.#values.delete(first as Value);
    this.#first = undefined;
    return first;
  }
}
