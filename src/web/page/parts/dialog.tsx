import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { closeDialog } from "../route.ts";
import { useStatus } from "../status.ts";
import { Fault } from "./blocks.tsx";
import { Icon } from "./icon.tsx";

interface Props {
  title: string;
  sheet?: boolean;
  wide?: boolean;
  children: ComponentChildren;
}

/** A `sheet` slides in from the side, and a click on the backdrop closes it. A modal ignores that click. */
export function Dialog({ title, sheet, wide, children }: Props) {
  const { lost } = useStatus();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => queueMicrotask(() => opener?.focus({ preventScroll: true }));
  }, []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Esc closes a dialog by itself
    <dialog
      ref={dialog}
      class={`${sheet ? "sheet" : "modal"} ${wide ? "wide" : ""}`}
      aria-label={title}
      onClose={closeDialog}
      onCancel={(event) => {
        // A file picker's cancel event bubbles up to here too.
        if (event.target !== dialog.current) return;
        event.preventDefault();
        closeDialog();
      }}
      onClick={({ target }) => sheet && target === dialog.current && closeDialog()}
    >
      <div class="dialog-body" tabIndex={-1}>
        <div class="dialog-head">
          <h1>{title}</h1>
          <button type="button" class="quiet" aria-label="Close" onClick={closeDialog}>
            <Icon name="close" />
          </button>
        </div>
        <Fault text={lost} />
        {children}
      </div>
    </dialog>
  );
}
