import { useState } from "preact/hooks";
import type { MailMessage } from "../../../api/messages/mail.ts";
import { oneLine, plainText } from "../../../core/protocol/text/plain-text.ts";
import { imageType } from "../../image-type.ts";
import { address } from "../server.ts";
import { Icon } from "./icon.tsx";
import { Avatar, Linked } from "./labels.tsx";
import { Markdown } from "./markdown.tsx";
import { Time } from "./time.tsx";

const CHARACTERS_AT_FIRST = 6000;

export function MessageView({ message, unread }: { message: MailMessage; unread?: boolean }) {
  const [whole, setWhole] = useState(false);
  const { id, from, to, type, ref, subject, body, time, attachments } = message;
  const at = Date.parse(time?.replace(" ", "T").replace(" UTC", "Z") ?? "");
  const readers = to.filter((name) => name !== "all");
  const repeatsBody = subject.endsWith("…")
    ? oneLine(body.slice(0, 400)).startsWith(subject.slice(0, -1))
    : oneLine(body.split("\n", 1)[0] ?? "") === subject;
  const cut = !whole && body.length > CHARACTERS_AT_FIRST;
  return (
    <article class={`message ${unread ? "unread" : ""}`}>
      <Avatar name={from} />
      <div>
        <div class="row">
          <b>{from}</b>
          {readers.length > 0 && <span class="muted">to {readers.join(", ")}</span>}
          {type !== "message" && <span class="tag">{type}</span>}
          {"verdict" in message && message.verdict && <span class="tag">{message.verdict}</span>}
          {ref && <Linked text={ref} />}
          {!Number.isNaN(at) && <Time at={at} />}
        </div>
        {!repeatsBody && (
          <div class={body ? "subject" : undefined}>
            <Linked text={subject} />
          </div>
        )}
        {body && <Markdown text={cut ? body.slice(0, CHARACTERS_AT_FIRST) : body} />}
        {cut && (
          <button type="button" class="more" onClick={() => setWhole(true)}>
            Show the whole message
          </button>
        )}
        {"tasks" in message && <Markdown text={message.tasks?.map(({ title }) => `- ${title}`).join("\n") ?? ""} />}
        {attachments?.map((name) => (
          <a key={name} class="attachment" href={address("attachment", { message: id, name })} download>
            {imageType(name) && <img src={address("attachment", { message: id, name })} alt="" />}
            <span class="row">
              <Icon name="file" />
              {plainText(name.slice(name.lastIndexOf("/") + 1))}
            </span>
          </a>
        ))}
      </div>
    </article>
  );
}
