export interface Options {
  /** Small sizes and few runs, to see that the suite works. */
  quick: boolean;
}

type Cell = string | number | undefined;

/** Prints a Markdown table. The first row's keys are its headings. */
export function printTable(rows: Record<string, Cell>[]): void {
  const headings = Object.keys(rows[0] ?? {});
  const line = (cells: Cell[]): string => `| ${cells.map((cell) => cell ?? "").join(" | ")} |`;
  const body = rows.map((row) => line(headings.map((heading) => row[heading])));
  console.log([line(headings), `|${"---|".repeat(headings.length)}`, ...body, ""].join("\n"));
}

export const figure = (value: number, unit = ""): string =>
  value.toLocaleString("en-US", { maximumFractionDigits: Math.abs(value) < 20 ? 1 : 0 }) + unit;

type Judged = { Measured: string; Target: string; Met: string };

/** The three cells that set a figure against its target. */
export const atMost = (value: number, target: number, unit = ""): Judged =>
  judged(figure(value, unit), `≤ ${figure(target, unit)}`, value <= target);

/** The same for a ratio whose second decimal matters. */
export const ratioAtMost = (value: number, target: number): Judged =>
  judged(`${value.toFixed(2)}×`, `≤ ${target}×`, value <= target);

export const atLeast = (value: number, target: number, unit = ""): Judged =>
  judged(figure(value, unit), `≥ ${figure(target, unit)}`, value >= target);

const judged = (Measured: string, Target: string, met: boolean): Judged => ({
  Measured,
  Target,
  Met: met ? "yes" : "**no**",
});
