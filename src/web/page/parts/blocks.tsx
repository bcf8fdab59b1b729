import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { plainText } from "../../../core/protocol/text/plain-text.ts";
import { Icon, type IconName } from "./icon.tsx";

export const Fault = ({ text }: { text?: string }) =>
  text ? (
    <p class="fault" role="alert">
      {text}
    </p>
  ) : null;

export const Empty = ({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) => (
  <div class="empty">
    <Icon name={icon} />
    <h3>{title}</h3>
    {children}
  </div>
);

/** A program's output, or other text whose spacing counts. */
export const Output = ({ text }: { text: string }) => <pre class="output">{plainText(text).trimEnd()}</pre>;

/** A check's output, which opens at its end, where the verdict is. */
export function CheckOutput({ text }: { text: string }) {
  const box = useRef<HTMLPreElement>(null);
  useEffect(() => {
    const pre = box.current;
    // In a closed <details> it has no size and cannot scroll, so wait until it has one.
    const observer = new ResizeObserver(() => pre?.scrollTo(0, pre.scrollHeight));
    if (pre) observer.observe(pre);
    return () => observer.disconnect();
  }, [text]);
  return (
    <pre ref={box} class="output tail">
      {plainText(text).trimEnd()}
    </pre>
  );
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section aria-label={title}>
      <div class="heading">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Choice<T extends string>(props: { of: Record<T, string>; value: T; pick(value: NoInfer<T>): void }) {
  return (
    <div class="choice">
      {(Object.keys(props.of) as T[]).map((value) => (
        <button type="button" key={value} aria-pressed={value === props.value} onClick={() => props.pick(value)}>
          {props.of[value]}
        </button>
      ))}
    </div>
  );
}
