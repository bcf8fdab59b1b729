import { useEffect, useRef } from "preact/hooks";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import type { Status } from "./status.ts";

export const canNotify = "Notification" in window;

export const notifies = (): boolean =>
  canNotify && Notification.permission === "granted" && localStorage.getItem("notify") === "on";

/** Turns notifications on or off, and returns the text for a toast. */
export async function switchNotifications(): Promise<string> {
  const wanted = !notifies();
  if (wanted && (await Notification.requestPermission()) !== "granted")
    throw new Error("The browser does not let this page notify you. Allow that in its site settings.");
  localStorage.setItem("notify", wanted ? "on" : "off");
  return wanted ? "While this tab is open, you are notified when something needs you." : "Notifications are off.";
}

/** Sends a browser notification for each need that appears while the page is open but not focused. */
export function useNotifications(status?: Status): void {
  const known = useRef<Set<string>>();
  useEffect(() => {
    if (!status) return;
    const now = new Map([
      ...status.needs.map(({ kind, ref, text }) => [`${kind} ${ref}`, text] as const),
      ...status.waiting.map(({ branch, goal }) => [branch, `Ready for your review: ${goal?.title ?? branch}`] as const),
    ]);
    const news = [...now].filter(([key]) => known.current && !known.current.has(key));
    known.current = new Set(now.keys());
    if (news.length === 0 || !notifies() || document.hasFocus()) return;
    const body = news.map(([, text]) => oneLine(text, 120)).join("\n");
    new Notification(`${status.project} needs you`, { body, tag: body }).onclick = () => window.focus();
  }, [status]);
}
