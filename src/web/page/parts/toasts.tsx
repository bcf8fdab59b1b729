import { useLayoutEffect, useRef, useState } from "preact/hooks";

const SHOWN_MS = 5000;

let show: (toast: { text: string; bad: boolean }) => void;

export const toast = (text: string, bad = false): void => show({ text, bad });

export function Toasts() {
  const [current, setCurrent] = useState<{ text: string; bad: boolean }>();
  const box = useRef<HTMLDivElement>(null);
  show = setCurrent;
  useLayoutEffect(() => {
    if (!current) return undefined;
    // A popover, as nothing else shows above a dialog.
    box.current?.showPopover();
    const timer = setTimeout(() => setCurrent(undefined), SHOWN_MS * (current.bad ? 3 : 1));
    return () => {
      clearTimeout(timer);
      box.current?.hidePopover();
    };
  }, [current]);
  return (
    <div ref={box} popover="manual" role="status" class={`toast ${current?.bad ? "bad" : ""}`}>
      {current?.text}
    </div>
  );
}
