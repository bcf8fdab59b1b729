/** One for the whole process, like the folders and refs that the keys name: two objects may stand for the same one. */
const tails = new Map<string, Promise<unknown>>();

/** A mutex: runs `work` once everything queued earlier under `key` in this process has ended. */
export function queued<T>(key: string, work: () => Promise<T>): Promise<T> {
  const result = (tails.get(key) ?? Promise.resolve()).then(work);
  const forget = (): void => void (tails.get(key) === tail && tails.delete(key));
  const tail: Promise<void> = result.then(forget, forget);
  tails.set(key, tail);
  return result;
}
