export interface AwakeTimer {
  restart(): void;
  cancel(): void;
}

/** Counts ticks instead of reading a clock, so time that a laptop spends asleep does not count. */
export function awakeTimer(limitMs: number, onExpiry: () => void): AwakeTimer {
  const tickMs = Math.min(1000, Math.ceil(limitMs / 20));
  let elapsed = 0;
  const interval = setInterval(() => {
    elapsed += tickMs;
    if (elapsed >= limitMs) onExpiry();
  }, tickMs);
  return {
    restart() {
      elapsed = 0;
    },
    cancel: () => clearInterval(interval),
  };
}
