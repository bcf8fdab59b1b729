import { useState } from "preact/hooks";
import { closeDialog, Dialog } from "../parts/dialog.tsx";
import { Field, Form, Options, type Said, type Values } from "../parts/form.tsx";
import { Output } from "../parts/notes.tsx";
import { act } from "../server.ts";
import { useStatus } from "../status.ts";

type Answers = [question: string, yes: boolean][];

export function StartRun() {
  const { leads, configured, run } = useStatus();
  const [asked, setAsked] = useState<{ question: string; earlier: Answers }>();

  async function start({ goal, to, budget, parallel, rounds, answer }: Values): Promise<Said> {
    if (asked && !answer) throw new Error("Choose Yes or No.");
    const number = (text?: string): number | undefined => (text ? Number(text) : undefined);
    const answers: Answers = asked ? [...asked.earlier, [asked.question, answer === "yes"]] : [];
    const limits = { budget: number(budget), parallel: number(parallel), rounds: number(rounds) };
    const started = await act("start", { goal, to, answers, ...limits }).finally(() => setAsked(undefined));
    if (started.kind === "question") return void setAsked({ question: started.question, earlier: answers });
    closeDialog();
    if (started.kind === "ended") return started.said;
    return started.kind === "started"
      ? "The run has started."
      : `A run is live already${goal ? ", and takes up the goal" : ""}.`;
  }

  return (
    <Dialog title={run?.pid ? "Give the live run a goal" : "Start a run"}>
      <Form class="stack tight" action={start} keep>
        <div class="stack tight" hidden={!!asked}>
          <Field label="Goal">
            <textarea name="goal" rows={3} autofocus placeholder="Leave this empty to work on the whole board" />
          </Field>
          {leads.length > 1 && (
            <Field label="Lead">
              <select name="to">
                <Options of={leads} />
              </select>
            </Field>
          )}
          {!run?.pid && (
            <div class="fields">
              <Field label="Budget in dollars">
                <input
                  name="budget"
                  type="number"
                  min="0.01"
                  step="0.01"
                  placeholder={String(configured.limits.usd ?? "The default")}
                />
              </Field>
              <Field label="Turns at a time">
                <input name="parallel" type="number" min="1" placeholder={String(configured.parallel)} />
              </Field>
              <Field label="Rounds">
                <input name="rounds" type="number" min="1" placeholder="No limit" />
              </Field>
            </div>
          )}
          <div class="row end">
            <span class="grow muted small">It goes on when this page is closed, and waits for your answers.</span>
            <button type="submit" class="primary">
              Start
            </button>
          </div>
        </div>
        {asked && (
          <>
            <Output text={asked.question} />
            <div class="row end">
              <button type="submit" name="answer" value="no">
                No
              </button>
              <button type="submit" name="answer" value="yes" class="primary">
                Yes
              </button>
            </div>
          </>
        )}
      </Form>
    </Dialog>
  );
}
