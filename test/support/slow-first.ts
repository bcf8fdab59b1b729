import { BaseSequencer } from "vitest/node";

const SLOW = /\/test\/(cli|engine|install|life|providers|scenario|turns|worker|workflows)\//;
const rank = ({ project, moduleId }) => (project.name === "full" ? 0 : 2) + (SLOW.test(moduleId) ? 0 : 1);

/** In a new clone Vitest starts the largest files first. A small, slow one would then be left running alone at the end. */
export class SlowFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}
