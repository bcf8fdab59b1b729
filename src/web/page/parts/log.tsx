import type { LogLine } from "../../log-lines.ts";
import { Linked } from "./labels.tsx";
import { useShowMore } from "./show-more.tsx";
import { Time } from "./time.tsx";

export function Log({ lines }: { lines: LogLine[] }) {
  const [shown, more] = useShowMore(lines, 30);
  return (
    <>
      <ol class="log">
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
