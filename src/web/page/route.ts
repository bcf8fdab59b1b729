import { useLayoutEffect, useState } from "preact/hooks";

/** Where the user is, as `#/board?agent=alice&task=T-003`, so that Back and Reload work. */
export type Route = { view: string } & Partial<Record<Key, string>>;

type Key =
  | "task"
  | "turn"
  | "dialog"
  | "branch"
  | "resume"
  | "room"
  | "round"
  | "find"
  | "agent"
  | "priority"
  | "goal"
  | "all"
  | "focus";

function currentRoute(): Route {
  const [, view, query] = /^#\/(\w*)\??(.*)/.exec(location.hash) ?? [];
  return { ...Object.fromEntries(new URLSearchParams(query)), view: view || "overview" };
}

export function link({ view, ...rest }: Route): string {
  const query = new URLSearchParams(Object.entries(rest).filter(([, value]) => value)).toString();
  return `#/${view}${query && `?${query}`}`;
}

/** A link that keeps the view and its filters. At most one task, turn or dialog is open over it. */
export const linkHere = (changes: Partial<Route>): string =>
  link({
    ...currentRoute(),
    task: undefined,
    turn: undefined,
    dialog: undefined,
    branch: undefined,
    resume: undefined,
    ...changes,
  });

export function go(href: string): void {
  location.hash = href;
}

/** Changes the route without a history entry, and synchronously, so that fast typing loses no key. */
export function adjust(changes: Partial<Route>): void {
  history.replaceState(null, "", linkHere(changes));
  dispatchEvent(new Event("hashchange"));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => addEventListener("hashchange", () => setRoute(currentRoute())), []);
  return route;
}

const isOverlaid = ({ task, turn, dialog }: Route): boolean => !!(task || turn || dialog);

/** How many history entries the open dialogs have added since their view. 0 if a link led straight to one. */
const depth = (): number => history.state?.depth ?? 0;

let last = { view: linkHere({}), overlaid: isOverlaid(currentRoute()), depth: depth() };
let closing = false;

addEventListener("hashchange", () => {
  const [view, overlaid] = [linkHere({}), isOverlaid(currentRoute())];
  const isStep = overlaid && !history.state && view === last.view && (last.depth > 0 || !last.overlaid);
  if (isStep) history.replaceState({ depth: last.depth + 1 }, "");
  last = { view, overlaid, depth: depth() };
  closing = false;
});

/** Pops the entries that opened the dialog, so that Back then leaves the view and does not reopen it. */
export function closeDialog(): void {
  if (closing || !isOverlaid(currentRoute())) return;
  closing = depth() > 0;
  if (closing) history.go(-depth());
  else adjust({});
}
