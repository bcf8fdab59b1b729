import type { ComponentChildren, TargetedMouseEvent, TargetedSubmitEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useDraft } from "../drafts.ts";
import { hasBlankRequired, restore, type Typed, typedSince, valuesOf } from "../form-fields.ts";
import { Fault } from "./blocks.tsx";
import { toast } from "./toasts.tsx";

/** An action's text for a toast: the page's own, or the bot's replies. */
export type Said = string | { said: string[] } | undefined;

/** Returned by an action that needs more input, so that the form is not cleared. */
export const UNFINISHED = Symbol("unfinished");

export type Values = Record<string, string | undefined>;

function announce(result: Said): void {
  const text = typeof result === "object" ? result.said.join(" ") : result;
  if (text) toast(text);
}

interface FormProps {
  class?: string;
  /** `values` has the filled-in fields, and the name and value of the button that was pressed. */
  action(values: Values, data: FormData): Promise<Said | typeof UNFINISHED>;
  /** The name under which what is typed is kept until it has been sent. */
  draft?: string;
  /** Called with the filled-in fields after each render. */
  watch?(values: Values): void;
  children: ComponentChildren;
}

/** The stylesheet blocks the pointer in a busy region, and this blocks the keyboard. */
const isPaused = (control: Element): boolean => !!control.closest("[aria-busy=true]");

const filledIn = (data: FormData): Values =>
  Object.fromEntries([...data.keys()].map((key) => [key, data.getAll(key).join().trim()]).filter(([, value]) => value));

/** A success clears what was sent. A failure clears nothing. */
export function Form({ action, draft: name, watch, children, ...rest }: FormProps) {
  const [busy, setBusy] = useState(false);
  const [fault, setFault] = useState<string>();
  const draft = useDraft<Typed>(name);
  const element = useRef<HTMLFormElement>(null);
  const hadDraft = useRef(false);
  // Runs after every render, as a field may appear later than its form.
  useLayoutEffect(() => {
    if (!element.current) return;
    // Another form with this draft has sent it.
    if (hadDraft.current && !draft.value) element.current.reset();
    hadDraft.current = !!draft.value;
    restore(element.current, draft.value ?? {});
    watch?.(filledIn(new FormData(element.current)));
  });

  function remember({ target }: Event): void {
    const { form, name: field } = target as HTMLInputElement;
    if (form && field) draft.save({ ...draft.value, [field]: valuesOf(form, field) });
  }

  async function submit(event: TargetedSubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    if (busy || isPaused(form)) return;
    if (hasBlankRequired(form)) return setFault("Spaces alone say nothing. Write something first.");
    const data = new FormData(form, event.submitter);
    const sent = draft.value ?? {};
    setBusy(true);
    setFault(undefined);
    try {
      const said = await action(filledIn(data), data);
      if (said !== UNFINISHED) {
        announce(said);
        draft.save(typedSince(form, sent, draft.value ?? {}));
        form.reset();
        restore(form, draft.value ?? {});
      }
    } catch (error) {
      setFault((error as Error).message);
    }
    setBusy(false);
  }
  return (
    <form {...rest} ref={element} onSubmit={submit} onInputCapture={remember} aria-busy={busy}>
      {children}
      <Fault text={fault} />
    </form>
  );
}

interface ButtonProps {
  class?: string;
  "aria-label"?: string;
  "aria-pressed"?: boolean;
  action(): Promise<Said>;
  /** A question for the user to confirm first. */
  sure?: string;
  children: ComponentChildren;
}

export function ActionButton({ action, sure, ...rest }: ButtonProps) {
  const [busy, setBusy] = useState(false);
  async function click({ currentTarget }: TargetedMouseEvent<HTMLButtonElement>): Promise<void> {
    if (busy || isPaused(currentTarget) || (sure && !confirm(sure))) return;
    setBusy(true);
    await action().then(announce, (error: Error) => toast(error.message, true));
    setBusy(false);
  }
  // A `disabled` button would lose the keyboard's focus.
  return <button type="button" {...rest} aria-disabled={busy} onClick={click} />;
}

export const Field = ({ label, children }: { label: string; children: ComponentChildren }) => (
  // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
  <label class="field">
    <span>{label}</span>
    {children}
  </label>
);

export const Options = ({ of, chosen }: { of: readonly string[]; chosen?: string }) => (
  <>
    {of.map((value) => (
      <option key={value} value={value} {...{ defaultSelected: value === chosen }}>
        {value}
      </option>
    ))}
  </>
);
