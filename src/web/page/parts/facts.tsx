import type { ComponentChildren } from "preact";
import { Linked } from "./labels.tsx";

/** A list of the facts that have a value. Ids in a text become links. */
export const FactList = ({ facts }: { facts: Record<string, ComponentChildren> }) => (
  <dl class="facts">
    {Object.entries(facts).map(
      ([name, value]) =>
        !!value && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{typeof value === "string" ? <Linked text={value} /> : value}</dd>
          </div>
        ),
    )}
  </dl>
);
