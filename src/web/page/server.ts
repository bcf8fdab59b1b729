import { useLayoutEffect, useState } from "preact/hooks";
import type { Actions } from "../actions.ts";
import type { Part } from "../changes.ts";
import type { Reads } from "../reads.ts";

export type Read<Name extends keyof Reads> = Awaited<ReturnType<Reads[Name]>>;
export type Result<Name extends keyof Actions> = Awaited<ReturnType<Actions[Name]>>;
type Query = Record<string, string | number | undefined>;

const HIDDEN_POLL_MS = 15_000;
const STREAM_WAIT_MS = 500;
const ALL_PARTS: Part[] = ["journal", "rooms", "settings", "live"];

const token = new URLSearchParams(location.search).get("token") ?? "";
const listeners = new Set<(parts: Part[]) => void>();

function notifyReaders(parts: Part[]): void {
  for (const listener of listeners) listener(parts);
}

/** The change stream's first event makes every reader read, so a read that began before it would be done twice. */
let markStreamOpen = (): void => {};
const streamOpen = new Promise<void>((resolve) => {
  markStreamOpen = resolve;
  setTimeout(resolve, document.hidden ? 0 : STREAM_WAIT_MS);
});

export function address(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  return `/${path}?${new URLSearchParams([...given, ["token", token]])}`;
}

async function fetchText(url: string, init?: RequestInit): Promise<string> {
  const response = await fetch(url, init).catch(() => {
    throw new Error("The dashboard's server does not answer. Start it again with: rounds ui");
  });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text;
}

export async function act<Name extends keyof Actions>(
  name: Name,
  given: Parameters<Actions[Name]>[0] | FormData,
): Promise<Result<Name>> {
  const body = given instanceof FormData ? given : JSON.stringify(given);
  const text = await fetchText(address(`api/${name}`), { method: "POST", body });
  notifyReaders(ALL_PARTS);
  return JSON.parse(text);
}

interface Answer<Data> {
  subject: string;
  /** The response as it came. An unchanged one keeps its `data`, so that nothing is rendered again. */
  json?: string;
  data?: Data;
  fault?: string;
}

function nextAnswer<Data>(last: Answer<Data> | undefined, subject: string, reply: string | Error): Answer<Data> {
  const kept = last?.subject === subject ? last : { subject };
  if (reply instanceof Error) return { ...kept, fault: reply.message };
  if (reply !== kept.json) return { subject, json: reply, data: JSON.parse(reply) };
  return kept.fault ? { ...kept, fault: undefined } : kept;
}

/**
 * Reads now, and again whenever one of `parts` changes. Changes that come during a read cost one more read.
 * `subject` says which queries show the same thing, so that the old answer stays until the new one is there.
 */
export function useRead<Name extends keyof Reads>(
  name: Name,
  query: Query = {},
  parts: Part[] = ["journal"],
  subject = address(`api/${name}`, query),
): { data?: Read<Name>; fault?: string } {
  const url = address(`api/${name}`, query);
  const [found, setFound] = useState<Answer<Read<Name>>>();
  // A layout effect starts the request at once, where a plain one would wait for the next frame.
  useLayoutEffect(() => {
    let [wanted, reading, gone] = [false, false, false];
    const read = async (): Promise<void> => {
      wanted = true;
      if (reading) return;
      reading = true;
      await streamOpen;
      while (wanted && !gone) {
        wanted = false;
        const reply = await fetchText(url).catch((error: Error) => error);
        if (!gone) setFound((last) => nextAnswer(last, subject, reply));
      }
      reading = false;
    };
    const hear = (changed: Part[]): void => void (changed.some((part) => parts.includes(part)) && read());
    listeners.add(hear);
    read();
    return () => {
      gone = true;
      listeners.delete(hear);
    };
  }, [url, subject, parts.join()]);
  return found?.subject === subject ? found : {};
}

/** Listens for changes, and says whether the server is there. */
export function useConnection(): boolean {
  const [connected, setConnected] = useState(true);
  useLayoutEffect(() => {
    let source: EventSource | undefined;
    // A browser allows six connections to a host, so a hidden tab closes its stream and polls instead.
    const connect = (): void => {
      source?.close();
      if (document.hidden) return;
      source = new EventSource(address("changes"));
      source.onerror = () => {
        setConnected(false);
        // The stream's error has no reason, but a failed read's does.
        notifyReaders(["settings"]);
      };
      source.onmessage = ({ data }) => {
        setConnected(true);
        notifyReaders(JSON.parse(data));
        markStreamOpen();
      };
    };
    setInterval(() => document.hidden && notifyReaders(ALL_PARTS), HIDDEN_POLL_MS);
    document.addEventListener("visibilitychange", connect);
    connect();
  }, []);
  return connected;
}
