import type { ComponentChildren } from "preact";
import { Linked } from "./labels.tsx";

/** Those that have a value. In a text, each id is a link. */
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
