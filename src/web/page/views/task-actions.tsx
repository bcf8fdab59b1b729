import type { ComponentChildren } from "preact";
import { isFinished, PRIORITIES, type Task } from "../../../core/protocol/task.ts";
import { ActionButton, Field, Form, Options, type Values } from "../parts/form.tsx";
import { act } from "../server.ts";
import { useStatus } from "../status.ts";

export const CancelTask = ({ id }: { id: string }) => (
  <ActionButton class="danger" sure={`Cancel ${id} and its subtasks?`} action={() => act("cancel", { ref: id })}>
    Cancel the task
  </ActionButton>
);

export const WaiveGate = ({
  id,
  gate,
  ...rest
}: {
  id: string;
  gate: string;
  class?: string;
  children: ComponentChildren;
}) => (
  <ActionButton
    {...rest}
    sure={`Let ${id} go without ${gate}?`}
    action={() => act("updateTask", { ref: id, fields: { waive: gate } })}
  />
);

/** The fields that adding a task and changing one share. */
export function TaskFields({ task }: { task?: Task }) {
  const names = new Set([...useStatus().staff, "user", task?.assignee ?? ""]);
  return (
    <div class="fields">
      <Field label="Assignee">
        <select name="assignee">
          <option value="">Whoever claims it</option>
          <Options of={[...names].filter(Boolean)} chosen={task?.assignee} />
        </select>
      </Field>
      <Field label="Priority">
        <select name="priority">
          <Options of={PRIORITIES} chosen={task?.priority ?? "medium"} />
        </select>
      </Field>
      <Field label="Depends on">
        <input name="depends_on" placeholder="T-001, T-002" defaultValue={task?.depends_on?.join(", ")} />
      </Field>
    </div>
  );
}

export function ChangeTask({ task }: { task: Task }) {
  const { id, assignee, priority, status } = task;
  const now = { assignee, priority, depends_on: task.depends_on?.join(", ") ?? "", body: "" };
  async function save(values: Values) {
    const changed = Object.entries(now).filter(([key, old]) => (values[key] ?? "") !== old);
    if (changed.length === 0) throw new Error("Nothing has been changed.");
    return act("updateTask", { ref: id, fields: Object.fromEntries(changed.map(([key]) => [key, values[key] ?? ""])) });
  }
  if (isFinished(status)) return null;
  return (
    <details class="fold">
      <summary>Change or cancel it</summary>
      <Form class="stack tight" draft={`change ${id}`} action={save}>
        <TaskFields key={JSON.stringify(now)} task={task} />
        <Field label="A note to add">
          <textarea name="body" rows={2} />
        </Field>
        <div class="row">
          <button type="submit">Save</button>
          <CancelTask id={id} />
        </div>
      </Form>
    </details>
  );
}
