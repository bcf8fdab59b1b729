import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** True from the moment that the element first comes near the visible part of its dialog or page. */
export function useNearScreen(element: RefObject<HTMLElement>, atOnce = false): boolean {
  const [near, setNear] = useState(atOnce);
  useLayoutEffect(() => {
    if (near || !element.current) return undefined;
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setNear(true),
      { root: element.current.closest("dialog"), rootMargin: "800px" },
    );
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [near]);
  return near;
}
