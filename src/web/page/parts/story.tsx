import type { LogLine } from "../../log-lines.ts";
import { Linked } from "./labels.tsx";
import { useSome } from "./some.tsx";
import { Time } from "./time.tsx";

export function Story({ lines }: { lines: LogLine[] }) {
  const [shown, more] = useSome(lines, 30);
  return (
    <>
      <ol class="story">
        {shown.map(({ at, text, tone }, n) => (
          <li key={n} class={tone && `tone-${tone}`}>
            <span>
              <Linked text={text} />
            </span>
            <Time at={at} />
          </li>
        ))}
      </ol>
      {more}
    </>
  );
}
