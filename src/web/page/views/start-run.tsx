import { useState } from "preact/hooks";
import { Output } from "../parts/blocks.tsx";
import { BudgetField } from "../parts/budget.tsx";
import { ClickGuard } from "../parts/click-guard.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Field, Form, Options, type Said, UNFINISHED, type Values } from "../parts/form.tsx";
import { toast } from "../parts/toasts.tsx";
import { closeDialog } from "../route.ts";
import { act, type Result, useRead } from "../server.ts";
import { useStatus } from "../status.ts";
import { BotBusy } from "./at-work.tsx";
import { type Answers, type Asked, type Fields, takeQuestion } from "./go-on.ts";
import { RunStarted } from "./run-started.tsx";
import { StartScreen } from "./start-screen.tsx";

/** `resume` is a goal on the board to go on with. */
export function StartRun({ resume }: { resume?: string }) {
  const { leads, configured, run } = useStatus();
  const [asked, setAsked] = useState(takeQuestion);
  const [started, setStarted] = useState<Result<"start">>();
  const [choices, setChoices] = useState(JSON.stringify({ to: leads[0] }));
  const chosen: Values = JSON.parse(choices);
  const { data: screen, fault } = useRead("startScreen", chosen, ["settings", "clock"], "start");
  // If a run goes live meanwhile, keep the limits in the form, so that the server refuses them and none is dropped.
  const [hasTerms, setHasTerms] = useState(!run?.pid);

  function watch({ goal: _goal, ...rest }: Values): void {
    setChoices(JSON.stringify(rest));
    if (!run?.pid) setHasTerms(true);
  }

  async function start({ answer, ...typed }: Values): Promise<Said | typeof UNFINISHED> {
    if (asked && !answer) throw new Error("Choose Yes or No.");
    const fields = asked?.fields ?? ({ ...(screen?.hasChanges && { changes: "leave" }), ...typed } as Fields);
    const answers: Answers = asked ? [...asked.earlier, [asked.question, answer === "yes"]] : [];
    const shown = asked ? undefined : screen?.shown;
    const result = await act("start", { fields, shown, answers }).finally(() => setAsked(undefined));
    if (result.notes.length > 0) toast(result.notes.join(" "), true);
    if (result.kind === "question") {
      setAsked({ ...result, fields: { ...fields, ...(result.task && { goal: result.task }) }, earlier: answers });
      return UNFINISHED;
    }
    if (result.kind !== "busy") return void setStarted(result);
    closeDialog();
    return `A run is live already${result.task ? `, and takes up ${result.task}` : ""}.`;
  }

  if (started && "said" in started) return <RunStarted {...started} />;
  return (
    <Dialog title={hasTerms || !run?.pid ? "Start a run" : "Give the live run a goal"}>
      <Form class="stack tight start" draft={`run ${resume ?? ""}`} action={start} watch={watch}>
        <div class="stack tight" hidden={!!asked}>
          <Field label="Goal">
            <textarea
              name="goal"
              rows={3}
              autofocus
              defaultValue={resume}
              placeholder="Leave this empty to work on the whole board"
            />
          </Field>
          {leads.length > 1 && (
            <Field label="Lead">
              <select name="to">
                <Options of={leads} />
              </select>
            </Field>
          )}
          {hasTerms && (
            <div class="fields">
              <BudgetField />
              <Field label="Turns at a time">
                <input name="parallel" type="number" min="1" placeholder={String(configured.parallel)} />
              </Field>
              <Field label="Rounds">
                <input name="rounds" type="number" min="1" placeholder="No limit" />
              </Field>
            </div>
          )}
          {hasTerms && <StartScreen screen={screen} fault={run?.pid ? undefined : fault} team={chosen.team} />}
          <BotBusy class="muted small under-way" />
          <div class="row end">
            <span class="grow muted small at-rest">
              It goes on when this page is closed, and waits for your answers.
            </span>
            <span class="grow small under-way">
              Starting. Any setup and checks are tried on the untouched code first…
            </span>
            <button type="submit" class="primary" disabled={screen === undefined && !fault}>
              Start
            </button>
          </div>
        </div>
        {asked && <Question {...asked} />}
      </Form>
    </Dialog>
  );
}

/** Its buttons skip validation, as the hidden fields are not sent and the user cannot correct them. */
const Question = ({ question, task }: Asked) => (
  <ClickGuard items={[question]}>
    <Output text={question} />
    {task && <p class="muted">The goal is on the board as {task}. If you close this, it waits there.</p>}
    <div class="row end">
      <button type="submit" name="answer" value="no" formNoValidate>
        No
      </button>
      <button type="submit" name="answer" value="yes" class="primary" formNoValidate>
        Yes
      </button>
    </div>
  </ClickGuard>
);
