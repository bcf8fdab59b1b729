import { type State, workOf } from "../../core/board/state.ts";
import { type Evidence, NO_EVIDENCE } from "../../core/proof/evidence.ts";

export const evidenceOf = (state: State, id: string): Evidence =>
  ({ evidence: NO_EVIDENCE, ...workOf(state, id) }).evidence;
