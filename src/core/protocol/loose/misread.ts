/** Text that cannot be read. The reader that catches it adds the file's name and makes it a fault or a `Failure`. */
export class Misread extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}
