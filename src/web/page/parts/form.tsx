import type { ComponentChildren, TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import { Fault } from "./notes.tsx";
import { toast } from "./toasts.tsx";

/** What an action gives back to be shown: its own words, or the bot's. */
export type Said = string | { said: string[] } | undefined;

export type Values = Record<string, string | undefined>;

function announce(result: Said): void {
  const text = typeof result === "object" ? result.said.join(" ") : result;
  if (text) toast(text);
}

interface FormProps {
  class?: string;
  /** `values` has the filled-in fields, and the name and value of the button that was pressed. */
  action(values: Values, data: FormData): Promise<Said>;
  /** Leaves the fields as they are after a success too. A failure never clears them. */
  keep?: boolean;
  children: ComponentChildren;
}

export function Form({ action, keep, children, ...rest }: FormProps) {
  const [busy, setBusy] = useState(false);
  const [fault, setFault] = useState<string>();
  async function submit(event: TargetedSubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    if (busy) return;
    const form = event.currentTarget;
    const data = new FormData(form, event.submitter);
    const values = [...data.keys()].map((key) => [key, data.getAll(key).join().trim()]).filter(([, value]) => value);
    setBusy(true);
    setFault(undefined);
    try {
      announce(await action(Object.fromEntries(values), data));
      if (!keep) form.reset();
    } catch (error) {
      setFault((error as Error).message);
    }
    setBusy(false);
  }
  return (
    <form {...rest} onSubmit={submit} aria-busy={busy}>
      {children}
      <Fault text={fault} />
    </form>
  );
}

interface ButtonProps {
  class?: string;
  action(): Promise<Said>;
  /** A question to ask first. */
  sure?: string;
  children: ComponentChildren;
}

export function ActionButton({ action, sure, ...rest }: ButtonProps) {
  const [busy, setBusy] = useState(false);
  async function click(): Promise<void> {
    if (sure && !confirm(sure)) return;
    setBusy(true);
    await action().then(announce, (error: Error) => toast(error.message, true));
    setBusy(false);
  }
  return <button type="button" {...rest} disabled={busy} onClick={click} />;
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
