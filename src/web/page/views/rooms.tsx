import { useEffect, useRef, useState } from "preact/hooks";
import type { MailMessage } from "../../../api/messages/mail.ts";
import { Empty, Fault } from "../parts/blocks.tsx";
import { MessageView } from "../parts/message.tsx";
import { link, type Route } from "../route.ts";
import { act, useRead } from "../server.ts";
import { Compose } from "./compose.tsx";
import { UnreadMail } from "./need.tsx";

const AT_A_TIME = 60;

export function Rooms({ room = "general" }: Route) {
  const { data: rooms = [], fault } = useRead("rooms", {}, ["journal", "rooms"]);
  const { messages: total = 0, unread = [] } = rooms.find(({ name }) => name === room) ?? {};
  return (
    <div class="panel chat">
      <nav aria-label="Rooms">
        <Fault text={fault} />
        {rooms.map(({ name, messages, unread }) => (
          <a key={name} href={link({ view: "rooms", room: name })} aria-current={name === room} data-item>
            <span class="grow">{name}</span>
            {unread.length > 0 ? <span class="badge">{unread.length}</span> : <span class="count">{messages}</span>}
          </a>
        ))}
      </nav>
      <Room key={room} name={room} total={total} unread={unread} />
    </div>
  );
}

const isRoutine = ({ type, from }: MailMessage): boolean => type === "turn-end" || from === "bot";

function Room({ name, total, unread }: { name: string; total: number; unread: string[] }) {
  const [count, setCount] = useState(AT_A_TIME);
  const [routine, setRoutine] = useState(false);
  const { data: messages, fault } = useRead("room", { name, count }, ["rooms"], name);
  const shown = messages?.filter((message) => routine || !isRoutine(message) || unread.includes(message.id)) ?? [];

  const furtherBack = unread.filter((id) => id < (messages?.[0]?.id ?? ""));

  const wasUnread = useRef(new Set<string>()).current;
  const fresh = shown.map(({ id }) => id).filter((id) => unread.includes(id));
  for (const id of fresh) wasUnread.add(id);
  useEffect(() => {
    // A failure needs no message: the mail visibly stays unread.
    if (fresh.length > 0 && !document.hidden) act("markRead", { ids: fresh }).catch(() => {});
  }, [fresh.join(), document.hidden]);

  return (
    <section class="room" aria-label={name}>
      <div class="heading">
        <h2>{name}</h2>
        <label class="tick muted">
          <input type="checkbox" checked={routine} onChange={() => setRoutine(!routine)} />
          Receipts and turn ends
        </label>
      </div>
      <div class="messages">
        <div>
          <Fault text={fault} />
          {messages && total > count && (
            <button type="button" class="more" onClick={() => setCount(count + 2 * AT_A_TIME)}>
              Show earlier messages
            </button>
          )}
          {shown.map((message) => (
            <MessageView key={message.id} message={message} unread={wasUnread.has(message.id)} />
          ))}
          {messages && shown.length === 0 && total <= count && (
            <Empty icon="rooms" title="Nothing has been said here">
              <p>What you write reaches the very next turn.</p>
            </Empty>
          )}
        </div>
      </div>
      <div>
        {furtherBack.length > 0 && (
          <details class="fold further-back" open>
            <summary>{furtherBack.length} unread from further back</summary>
            <UnreadMail room={name} />
          </details>
        )}
        <Compose room={name} />
      </div>
    </section>
  );
}
