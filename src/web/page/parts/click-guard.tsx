import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

const PAUSE_MS = 1200;

/**
 * Disables its buttons for a moment after one of `items` has gone or moved, as another may now be under the pointer.
 * An item that is added at the end moves nothing, and does not count.
 */
export function ClickGuard({ items, children }: { items: string[]; children: ComponentChildren }) {
  const seen = useRef({ items, movedAt: 0 }).current;
  const [, redraw] = useState({});
  if (seen.items.some((item, n) => item !== items[n])) seen.movedAt = Date.now();
  seen.items = items;
  const left = seen.movedAt + PAUSE_MS - Date.now();
  useEffect(() => {
    const timer = left > 0 ? setTimeout(() => redraw({}), left) : undefined;
    return () => clearTimeout(timer);
  });
  return (
    <div class="stack tight click-guard" aria-busy={left > 0}>
      {children}
    </div>
  );
}
