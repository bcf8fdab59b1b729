import { type Timing, timeCommands, timeRoutes, timeTools } from "../lib/faces.ts";
import { cleanUp } from "../lib/lifetime.ts";
import { projectWithHistory, type Shape } from "../lib/long-history.ts";
import { figure, type Options, printTable } from "../lib/table.ts";

const WITHIN = 7;
const HELD_UP_TO = 1000;

const SMALL = { agents: 4, open: 20, memories: 5, rounds: 100 };
const LARGE = { agents: 100, open: 1000, memories: 300, rounds: 5000 };
const SHAPES: Shape[] = [SMALL, LARGE, { ...LARGE, rounds: 50_000 }, { ...LARGE, open: 10_000, rounds: 500 }];

export default async function history({ quick }: Options): Promise<void> {
  const runs = quick ? 1 : 5;
  const tables = new Map<string, Map<string, Record<string, string>>>();
  for (const shape of quick ? [SMALL] : SHAPES) {
    const p = await projectWithHistory(shape);
    const column = `${figure(shape.open)} open, ${figure(shape.rounds)} rounds`;
    const enter = (face: string, timings: Timing[]): void => {
      const rows = tables.get(face) ?? new Map();
      for (const timing of timings)
        rows.set(timing.name, { [face]: timing.name, ...rows.get(timing.name), [column]: cell(timing, shape) });
      tables.set(face, rows);
    };
    enter("Command", timeCommands(p, shape, runs));
    enter("Tool", await timeTools(p, shape, runs));
    enter("Route", await timeRoutes(p, shape, runs));
    await cleanUp();
  }
  console.log(
    `In bold: a reading command beyond ${WITHIN}× of \`node -e 0\`, at up to ${figure(HELD_UP_TO)} open tasks.\n`,
  );
  for (const rows of tables.values()) printTable([...rows.values()]);
}

function cell({ kind, ms, ratio }: Timing, { open }: Shape): string {
  if (ratio === undefined) return figure(ms, " ms");
  const text = `${figure(ms, " ms")}, ${figure(ratio, "×")}`;
  return kind === "reads" && open <= HELD_UP_TO && ratio > WITHIN ? `**${text}**` : text;
}
