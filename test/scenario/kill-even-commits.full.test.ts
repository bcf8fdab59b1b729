import { killAfterCommits } from "./kill-sweep.ts";

killAfterCommits((n) => n % 2 === 0);
