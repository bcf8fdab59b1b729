import type { Offer } from "../wire.ts";
import type { Clone } from "./clone.ts";

/** What the parts of a worker share. */
export interface Shop {
  /** Its own folder, which holds the clone and the stand-in workspaces. */
  folder: string;
  offer: Offer;
  clone: Clone;
  say(text: string): void;
}
