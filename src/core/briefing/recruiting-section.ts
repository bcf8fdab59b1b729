import { oneLine } from "../protocol/text/plain-text.ts";
import type { Material } from "./material.ts";
import { section, shortList } from "./quote.ts";

export function recruitingSection({ onOffer, checks }: Material): string {
  if (!onOffer) return "";
  const list = (entries: typeof onOffer.presets): string =>
    shortList(entries, 40, ({ name, description }) => oneLine(`${name}: ${description}`, 240), "not shown");
  const named = Object.keys(checks);
  return section(
    "What you can propose",
    "Send one `request`, with `ref` set to the task, your reasons in `body`, and a `proposal` in one of these forms:",
    '    {"agents": [{"name": "dev", "preset": "engineer"}]}',
    '    {"agents": [{"name": "lead"}, {"name": "api", "description": "One line", "role": "You own…", "reports_to": "lead"}]}',
    '    {"workflow": "NAME"}',
    'Any of them may also have `config`, such as {"checks.test": "npm test", "goal_gates": ["review:reviewer"]}.',
    "An agent with no `preset` or `role` is the preset of its name. A workflow brings the agents that it lacks. The bot shows the user every permission, and on approval it makes the agents and starts the task.",
    `Presets:\n${list(onOffer.presets)}`,
    onOffer.workflows.length > 0 && `Workflows:\n${list(onOffer.workflows)}`,
    named.length > 0
      ? `The bot can run these checks: ${named.join(", ")}.`
      : "No checks are configured. If the project has a test command, propose it.",
  );
}
