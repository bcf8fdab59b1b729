/** The end of a text that may grow without bound. */
export class Tail {
  #text = "";

  constructor(private readonly limit: number) {}

  add(text: string): void {
    this.#text += text;
    if (this.#text.length > 4 * this.limit) this.#text = this.#text.slice(-2 * this.limit);
  }

  /** Masks before it cuts, so that no cut leaves half of a secret. */
  read(mask: (text: string) => string): string {
    const text = mask(this.#text).trimEnd();
    return text.length > this.limit ? `…${text.slice(-this.limit)}` : text;
  }
}
