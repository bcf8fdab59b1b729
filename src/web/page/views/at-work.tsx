import { oneLine, plainText } from "../../../core/protocol/text/plain-text.ts";
import { Section } from "../parts/blocks.tsx";
import { Avatar, Linked } from "../parts/labels.tsx";
import { linkHere } from "../route.ts";
import { useStatus } from "../status.ts";

/** The live turns, and the checks that the bot is running. With `on`, only the turns on those tasks. */
export function AtWork({ on }: { on?: string[] }) {
  const { agents, run, titles } = useStatus();
  const busy = agents.filter(({ turn, task = "" }) => turn && (!on || on.includes(task)));
  if (!run?.pid || busy.length + (on ? 0 : run.botBusy.length) === 0) return null;
  return (
    <Section title="At work">
      <div class="panel list">
        {busy.map(({ name, turn, task, reason }) => (
          <a key={turn} class="item done" href={linkHere({ turn })} data-item>
            <Avatar name={name} />
            <span class="grow">
              <b>{task ? plainText(titles[task] ?? "") : "Planning"}</b> <span class="id">{task}</span>
              <span class="line muted">
                {name}: {oneLine(reason, 200)}
              </span>
            </span>
            <span class="button wide-only">Watch</span>
          </a>
        ))}
        <BotBusy class="item muted" />
      </div>
    </Section>
  );
}

export const BotBusy = (props: { class: string }) => (
  <>
    {useStatus().run?.botBusy.map((label) => (
      <p key={label} {...props}>
        The bot is running <Linked text={label} />.
      </p>
    ))}
  </>
);
