import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useNearScreen } from "../near-screen.ts";

/** The start of a long list, and a button that shows more. It bounds the render time in a large workspace. */
export function useShowMore<T>(items: T[], atFirst: number, what = "more"): [T[], ComponentChildren] {
  const [limit, setLimit] = useState(atFirst);
  const more = items.length > limit && (
    <button type="button" class="more" onClick={() => setLimit(limit * 3)}>
      Show {what} ({items.length - limit} left)
    </button>
  );
  return [items.slice(0, limit), more];
}

/** A "Show more" button that also fires, once, when it is scrolled near the screen. */
export function MoreOnScroll({ show, children }: { show(): void; children: ComponentChildren }) {
  const button = useRef<HTMLButtonElement>(null);
  const near = useNearScreen(button);
  useEffect(() => void (near && show()), [near]);
  return (
    <button ref={button} type="button" class="more" onClick={show}>
      {children}
    </button>
  );
}
