import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

/** The start of a long list, and a button that shows more of it. This keeps a page quick whatever the workspace holds. */
export function useSome<T>(items: T[], atFirst: number, what = "more"): [T[], ComponentChildren] {
  const [limit, setLimit] = useState(atFirst);
  const more = items.length > limit && (
    <button type="button" class="more" onClick={() => setLimit(limit * 3)}>
      Show {what} ({items.length - limit} left)
    </button>
  );
  return [items.slice(0, limit), more];
}
