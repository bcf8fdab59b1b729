import type { State } from "../../core/board/state.ts";

const NAMES = { 1: "bot", 2: "plan", 3: "bot", 4: "execute", 5: "bot" };

export const phaseText = ({ round, phase }: Pick<State, "round" | "phase">): string =>
  `round ${round}, phase ${phase} (${NAMES[phase]})`;
