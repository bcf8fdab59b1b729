const tails = new Map<string, Promise<unknown>>();

/** Runs `work` once everything queued earlier under `key` in this process has settled. */
export function queued<T>(key: string, work: () => Promise<T>): Promise<T> {
  const result = (tails.get(key) ?? Promise.resolve()).then(work);
  tails.set(
    key,
    result.catch(() => {}),
  );
  return result;
}
