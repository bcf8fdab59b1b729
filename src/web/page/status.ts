import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Spend } from "../../core/protocol/outcome.ts";
import { formatCost, formatSpend } from "../../core/protocol/text/amounts.ts";
import type { Read } from "./server.ts";

/** `lost` is the warning to show while the server is out of reach. */
export type Status = Read<"status"> & { waiting: Read<"waiting">; lost?: string };

/** The app renders no view until the status has loaded, so this is never undefined. */
export const StatusContext = createContext(undefined as unknown as Status);

export const useStatus = (): Status => useContext(StatusContext);

/** Formats costs as the commands do, as API-equivalent on a subscription. */
export function useAmounts(): Record<"cost" | "spent", (spend: Spend) => string> {
  const { subscription } = useStatus();
  return { cost: (spend) => formatCost(spend, subscription), spent: (spend) => formatSpend(spend, subscription) };
}

/** How many things wait for the user. */
export const needCount = ({ needs, waiting }: Status): number => needs.length + waiting.length;
