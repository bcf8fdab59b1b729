import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { adjust } from "../route.ts";
import { Icon } from "./icon.tsx";

export const closeDialog = (): void => adjust({});

/** A `sheet` slides in from the side, and a click beside it closes it. A form stays, so that nothing typed is lost. */
export function Dialog({ title, sheet, children }: { title: string; sheet?: boolean; children: ComponentChildren }) {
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
      class={sheet ? "sheet" : "modal"}
      aria-label={title}
      onClose={closeDialog}
      onClick={({ target }) => sheet && target === dialog.current && closeDialog()}
    >
      <div class="dialog-body" tabIndex={-1}>
        <div class="dialog-head">
          <h1>{title}</h1>
          <button type="button" class="quiet" aria-label="Close" onClick={closeDialog}>
            <Icon name="close" />
          </button>
        </div>
        {children}
      </div>
    </dialog>
  );
}
