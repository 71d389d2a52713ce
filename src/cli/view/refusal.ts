/** An answer other than 200. The message follows the name of what was asked for, and the page shows it so. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}
