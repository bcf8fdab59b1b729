import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Actions } from "../actions.ts";
import type { Part } from "../changes.ts";
import type { Reads } from "../reads.ts";

export type Read<Name extends keyof Reads> = Awaited<ReturnType<Reads[Name]>>;
export type Result<Name extends keyof Actions> = Awaited<ReturnType<Actions[Name]>>;
type Query = Record<string, string | number | undefined>;

const HIDDEN_LOOK_MS = 15_000;
const ALL_PARTS: Part[] = ["journal", "rooms", "settings", "live"];

const token = new URLSearchParams(location.search).get("token") ?? "";
const listeners = new Set<(parts: Part[]) => void>();

function tell(parts: Part[]): void {
  for (const hear of listeners) hear(parts);
}

export function address(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  return `/${path}?${new URLSearchParams([...given, ["token", token]])}`;
}

async function call<T>(url: string, init?: RequestInit): Promise<T> {
  const response = await fetch(url, init).catch(() => {
    throw new Error("The dashboard's server does not answer. Start it again with: rounds ui");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export async function act<Name extends keyof Actions>(
  name: Name,
  given: Parameters<Actions[Name]>[0] | FormData,
): Promise<Result<Name>> {
  const body = given instanceof FormData ? given : JSON.stringify(given);
  const result = await call<Result<Name>>(address(`api/${name}`), { method: "POST", body });
  tell(ALL_PARTS);
  return result;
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
  const [found, setFound] = useState<{ subject: string; data?: Read<Name>; fault?: string }>();
  // A read that waited for the next frame would delay each view that depends on it.
  useLayoutEffect(() => {
    let [wanted, reading, gone] = [false, false, false];
    const read = async (): Promise<void> => {
      wanted = true;
      if (reading) return;
      for (reading = true; wanted && !gone; ) {
        wanted = false;
        const answer = await call<Read<Name>>(url).then(
          (data) => ({ data, fault: undefined }),
          (error: Error) => ({ fault: error.message }),
        );
        if (!gone) setFound((last) => ({ ...(last?.subject === subject && last), ...answer, subject }));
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
  useEffect(() => {
    let source: EventSource | undefined;
    // A browser has six connections to a host, so a hidden tab gives up its own and looks now and then.
    const connect = (): void => {
      source?.close();
      if (document.hidden) return;
      source = new EventSource(address("changes"));
      source.onerror = () => {
        setConnected(false);
        // A read finds out why.
        tell(["settings"]);
      };
      source.onmessage = ({ data }) => {
        setConnected(true);
        tell(JSON.parse(data));
      };
    };
    setInterval(() => document.hidden && tell(ALL_PARTS), HIDDEN_LOOK_MS);
    document.addEventListener("visibilitychange", connect);
    connect();
  }, []);
  return connected;
}
