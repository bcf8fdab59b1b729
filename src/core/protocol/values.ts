import { PRIORITIES, type Priority, requestId, STATUSES, type Status, TASK_TYPES, taskId } from "./task.ts";
import { type Vocabulary, vocabulary } from "./text/words.ts";

export const readStatus: Vocabulary<Status> = vocabulary(STATUSES, {
  pending: "todo open new backlog notstarted 대기 대기중",
  "in-progress": "doing started wip active working ongoing 진행 진행중",
  "in-review": "review reviewing underreview 검토 검토중 리뷰",
  blocked: "stuck onhold 차단 보류",
  done: "complete completed finished 완료 완료됨",
  cancelled: "canceled cancel dropped wontfix 취소 취소됨",
});

export const readPriority: Vocabulary<Priority> = vocabulary(PRIORITIES, {
  high: "highest urgent critical 높음 긴급 상",
  medium: "normal med mid 보통 중간 중",
  low: "lowest minor 낮음 하",
});

export const readTaskType: Vocabulary<(typeof TASK_TYPES)[number]> = vocabulary(TASK_TYPES, {
  feature: "feat 기능",
  bug: "bugfix fix 버그",
  improvement: "enhancement refactor 개선",
  docs: "doc documentation 문서",
});

/** A task or request id in canonical form. Any other text is a key, including `t1`, a common way to number a batch. */
export function readRef(text: string): string {
  const ref = text.trim();
  const id = /^#?(?:([tr])(?:[-‐-―]|(?=\d{3})))?(\d{1,15})$/i.exec(ref);
  if (!id) return ref;
  return id[1]?.toLowerCase() === "r" ? requestId(Number(id[2])) : taskId(Number(id[2]));
}

/** An item of `uses`. A server's name keeps its case. */
export const readUse = (text: string): string =>
  text.replace(/^[^:]*(?::\s*)?/, (kind) => kind.toLowerCase().replace(/\s/g, ""));
