export type { CutOff, Place, Turn, TurnEnd } from "./schema/turn.ts";
