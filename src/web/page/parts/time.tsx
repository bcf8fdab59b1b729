import { useEffect, useState } from "preact/hooks";

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

/** In the reader's own time zone, with the day unless that is today. */
export function timeText(at: number): string {
  const today = new Date(at).toDateString() === new Date().toDateString();
  return today ? CLOCK.format(at) : `${DAY.format(at)}, ${CLOCK.format(at)}`;
}

export const Time = ({ at }: { at: number }) => <time title={new Date(at).toLocaleString()}>{timeText(at)}</time>;

/** The current time. While `ticking`, the component renders again each second. */
export function useNow(ticking: boolean): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = ticking ? setInterval(() => setTick(Date.now()), 1000) : undefined;
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}
