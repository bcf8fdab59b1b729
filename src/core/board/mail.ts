import type { Mail, State } from "./state.ts";

const KEPT = { broadcast: 200, routine: 40 };
const PRUNED = ["broadcast", "routine"] as const;

export const unreadMail = (state: State, name: string): Mail[] =>
  [...state.mail.values()].filter((mail) => mail.unread.includes(name));

/** For each reader who has some, the oldest unread mail since `since` that wakes them. */
export function wakingMail(state: State, since = 0): Map<string, Mail> {
  const found = new Map<string, Mail>();
  for (const mail of state.mail.values()) {
    if (mail.at >= since) for (const name of mail.wakes) if (!found.has(name)) found.set(name, mail);
  }
  return found;
}

export function deliver(state: State, mail: Mail): void {
  const early = state.readAhead.size > 0 ? mail.unread.filter((name) => state.readAhead.has(`${name} ${mail.id}`)) : [];
  keep(state, mail, early);
}

export function markRead(state: State, name: string, ids: string[]): void {
  for (const id of ids) {
    const mail = state.mail.get(id);
    if (mail) keep(state, mail, [name]);
    else state.readAhead.add(`${name} ${id}`);
  }
}

export function pruneMail(state: State): void {
  for (const rank of PRUNED) {
    for (const id of state[rank]) {
      if (state[rank].size <= KEPT[rank]) break;
      state[rank].delete(id);
      state.mail.delete(id);
    }
  }
}

function keep(state: State, mail: Mail, readers: string[]): void {
  const others = (names: string[]): string[] => names.filter((name) => !readers.includes(name));
  const left = readers.length > 0 ? { ...mail, unread: others(mail.unread), wakes: others(mail.wakes) } : mail;
  const isUnread = left.unread.length > 0;
  if (isUnread) state.mail.set(mail.id, left);
  else state.mail.delete(mail.id);
  for (const rank of PRUNED) {
    if (isUnread && rank === mail.rank) state[rank].add(mail.id);
    else state[rank].delete(mail.id);
  }
}
