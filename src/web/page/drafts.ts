import { del, get, set } from "idb-keyval";
import { useEffect, useMemo, useState } from "preact/hooks";
import { useStatus } from "./status.ts";

export interface Draft<T> {
  /** Always current, even in a callback from an earlier render. */
  value?: T;
  save(value?: T): void;
}

/** Includes the workspace, as another one may later be served on the same port. */
const useKey = (name: string): string => `draft ${useStatus().root} ${name}`;

/** A value that outlives a change of view, Reload and the server. Without a name it lasts as long as its component. */
export function useDraft<T>(name?: string): Draft<T> {
  const key = useKey(name ?? "");
  const [, redraw] = useState({});
  return useMemo(() => {
    const draft: Draft<T> = {
      value: name ? (JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined) : undefined,
      save(value) {
        draft.value = value;
        redraw({});
        if (!name) return;
        if (value === undefined) localStorage.removeItem(key);
        else localStorage.setItem(key, JSON.stringify(value));
      },
    };
    return draft;
  }, [key]);
}

/** A draft's files. They go to IndexedDB, as they are too large for localStorage. */
export function useDraftFiles(name: string): [File[], (change: (files: File[]) => File[]) => void] {
  const key = useKey(name);
  const [, redraw] = useState({});
  const held = useMemo(() => ({ files: [] as File[] }), [key]);
  function change(next: (files: File[]) => File[]): void {
    held.files = next(held.files);
    redraw({});
    if (held.files.length > 0) set(key, held.files);
    else del(key);
  }
  useEffect(() => {
    get<File[]>(key).then((kept) => kept && change((files) => [...kept, ...files]));
  }, [key]);
  return [held.files, change];
}
