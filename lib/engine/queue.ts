interface Link<Value> {
  readonly value: Value;
  next: Link<Value> | undefined;
}

/** First in, first out, in constant time at any length, which an array's `shift` is not. */
export class Queue<Value> {
  size = 0;
  #first: Link<Value> | undefined;
  #last: Link<Value> | undefined;

  add(value: Value): void {
    const link = { value, next: undefined };
    if (this.#last) this.#last.next = link;
    else this.#first = link;
    this.#last = link;
    this.size++;
  }

  peek(): Value | undefined {
    return this.#first?.value;
  }

  shift(): Value | undefined {
    const link = this.#first;
    if (!link) return undefined;
    this.#first = link.next;
    // Or a dead link that has grown old would keep every later one alive.
    link.next = undefined;
    if (--this.size === 0) this.#last = undefined;
    return link.value;
  }
}
