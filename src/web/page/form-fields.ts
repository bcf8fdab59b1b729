/** By name, the values of the fields that the user has touched. */
export type Typed = Record<string, string[]>;

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const controlsOf = (form: HTMLFormElement): Control[] => [
  ...form.querySelectorAll<Control>("input[name], textarea[name], select[name]"),
];

export const valuesOf = (form: HTMLFormElement, name: string): string[] => new FormData(form).getAll(name).map(String);

export function restore(form: HTMLFormElement, typed: Typed): void {
  for (const control of controlsOf(form)) {
    const values = typed[control.name];
    const [value = ""] = values ?? [];
    if (!values) continue;
    if (control instanceof HTMLInputElement && control.type === "checkbox")
      control.checked = values.includes(control.value);
    else if (control.value !== value) {
      // Keep a recipient who has left, so that the server refuses it. The default choice would send it to everyone.
      if (control instanceof HTMLSelectElement && ![...control.options].some((option) => option.value === value))
        control.add(new Option(value, value));
      control.value = value;
    }
  }
}

/** What was typed while `sent` was being submitted, with the other fields' values. Undefined if nothing was. */
export function typedSince(form: HTMLFormElement, sent: Typed, now: Typed): Typed | undefined {
  const texts = controlsOf(form).filter(({ type }) => type === "text" || type === "textarea");
  const rests = texts.map(({ name }): [string, string[]] => {
    const [before = "", after = ""] = [sent[name]?.[0], now[name]?.[0]];
    return [name, [after.startsWith(before) ? after.slice(before.length).trimStart() : after]];
  });
  if (rests.every(([, [rest]]) => !rest)) return undefined;
  return { ...now, ...Object.fromEntries(rests.filter(([name]) => name in now)) };
}

export const hasBlankRequired = (form: HTMLFormElement): boolean =>
  controlsOf(form).some(({ required, value }) => required && !value.trim());
