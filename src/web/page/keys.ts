import { useLayoutEffect } from "preact/hooks";
import { go, link, linkHere } from "./route.ts";

export const KEYS = [
  ["1 to 6", "Go to a view"],
  ["j, k", "Next and previous item"],
  ["Enter", "Open it"],
  ["/", "Find a task"],
  ["[, ]", "Previous and next round"],
  ["n", "Add a task"],
  ["r", "Start a run"],
  ["Up, Down", "Move through a diff's files or lines. Enter comments on a line"],
  ["Ctrl+Enter", "Send what you wrote"],
  ["Esc", "Close, or leave a box"],
  ["?", "Show these keys"],
];

export function useKeys(views: string[]): void {
  useLayoutEffect(() => {
    const click = (selector: string) => () => document.querySelector<HTMLElement>(selector)?.click();
    const bindings: Record<string, () => void> = {
      ...Object.fromEntries(views.map((view, n) => [n + 1, () => go(link({ view }))])),
      j: () => moveFocus(1),
      k: () => moveFocus(-1),
      n: () => go(linkHere({ dialog: "task" })),
      r: () => go(linkHere({ dialog: "run" })),
      "?": () => go(linkHere({ dialog: "keys" })),
      "[": click("a[rel=prev]"),
      "]": click("a[rel=next]"),
      "/": find,
    };
    addEventListener("keydown", (event) => {
      // During IME composition, Enter and Esc belong to the input method.
      if (event.isComposing) return;
      const box = (event.target as HTMLElement).closest<HTMLTextAreaElement>("input, textarea, select");
      const modified = event.ctrlKey || event.metaKey || event.altKey;
      if (box && modified && event.key === "Enter") box.form?.requestSubmit();
      if (document.querySelector("dialog[open]")) return;
      if (box && event.key === "Escape") {
        // By default Esc empties a search box without an input event, which would leave its filter on.
        event.preventDefault();
        box.blur();
      }
      if (box || modified || !Object.hasOwn(bindings, event.key)) return;
      event.preventDefault();
      bindings[event.key]?.();
    });
  }, []);
}

function moveFocus(step: number): void {
  const items = [...document.querySelectorAll<HTMLElement>("main [data-item]")];
  const at = items.findIndex((item) => item.contains(document.activeElement));
  items[Math.max(0, at + step)]?.focus();
}

function find(): void {
  const box = document.querySelector<HTMLElement>("input[type=search]");
  if (box) box.focus();
  else go(link({ view: "board", focus: "find" }));
}

/** A key handler for a long list of which only the first item is a tab stop. Up and Down reach the others. */
export const moveByArrows =
  (selector: string) =>
  (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    const items = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(selector)];
    const at = items.indexOf(event.target as HTMLElement);
    if (at < 0) return;
    event.preventDefault();
    items[at + step]?.focus();
  };
