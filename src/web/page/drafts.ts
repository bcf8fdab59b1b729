import { del, get, set } from "idb-keyval";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { useStatus } from "./status.ts";

export interface Draft<T> {
  /** Always current, even in a callback from an earlier render. */
  value?: T;
  save(value?: T): void;
}

/** Includes the workspace, as another one may later be served on the same port. */
const useKey = (name: string): string => `draft ${useStatus().root} ${name}`;

/** Parsed once, so that a draft's parts keep their identity between renders. */
const cache = new Map<string, unknown>();
const changes = new EventTarget();

addEventListener("storage", ({ key }) => {
  if (key && cache.delete(key)) changes.dispatchEvent(new Event(key));
});

/**
 * A value that outlives a change of view, Reload and the server. All who use one name share it, in other tabs too.
 * Without a name it lasts as long as its component.
 */
export function useDraft<T>(name?: string): Draft<T> {
  const key = useKey(name ?? "");
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const hear = (): void => redraw({});
    changes.addEventListener(key, hear);
    return () => changes.removeEventListener(key, hear);
  }, [key]);
  return useMemo(() => (name ? storedDraft<T>(key) : localDraft<T>(() => redraw({}))), [key]);
}

const storedDraft = <T>(key: string): Draft<T> => ({
  get value() {
    if (!cache.has(key)) cache.set(key, JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined);
    return cache.get(key) as T | undefined;
  },
  save(value) {
    cache.set(key, value);
    changes.dispatchEvent(new Event(key));
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  },
});

function localDraft<T>(onSave: () => void): Draft<T> {
  const draft: Draft<T> = {
    save(value) {
      draft.value = value;
      onSave();
    },
  };
  return draft;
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
