import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Spend } from "../../core/protocol/outcome.ts";
import { formatCost, formatSpend } from "../../core/protocol/text/amounts.ts";
import type { Read } from "./server.ts";

export type Status = Read<"status"> & { waiting: Read<"waiting"> };

/** The app draws no view until it has this. */
export const StatusContext = createContext(undefined as unknown as Status);

export const useStatus = (): Status => useContext(StatusContext);

/** Words amounts as the commands do. */
export function useAmounts(): Record<"cost" | "spent", (spend: Spend) => string> {
  const { subscription } = useStatus();
  return { cost: (spend) => formatCost(spend, subscription), spent: (spend) => formatSpend(spend, subscription) };
}

/** How many things wait for the user. */
export const needCount = ({ needs, waiting }: Status): number => needs.length + waiting.length;
