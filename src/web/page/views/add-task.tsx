import { Dialog } from "../parts/dialog.tsx";
import { Field, Form, Options, type Values } from "../parts/form.tsx";
import { closeDialog } from "../route.ts";
import { act } from "../server.ts";
import { useStatus } from "../status.ts";
import { TaskFields } from "./task-actions.tsx";

export function AddTask() {
  const { checks, staff } = useStatus();
  async function add({ title = "", check, reviewer, approval, ...given }: Values) {
    const gates = [check, reviewer && `review:${reviewer}`, approval].filter(Boolean).join();
    const result = await act("addTask", { title, fields: { ...given, ...(gates && { gates }) } });
    closeDialog();
    return result;
  }
  return (
    <Dialog title="Add a task">
      <Form class="stack tight" draft="add task" action={add}>
        <Field label="Title">
          <input name="title" required autofocus />
        </Field>
        <Field label="Notes">
          <textarea name="notes" rows={3} />
        </Field>
        <Field label="How to tell that it is done">
          <input name="acceptance" />
        </Field>
        <TaskFields />
        <fieldset class="row">
          <legend>Gates, besides those of the config</legend>
          {checks.map((name) => (
            <label key={name} class="tick">
              <input type="checkbox" name="check" value={`check:${name}`} />
              Check: {name}
            </label>
          ))}
          <label class="tick">
            <input type="checkbox" name="approval" value="approval" />
            Your approval
          </label>
          <select name="reviewer" aria-label="Reviewer">
            <option value="">No reviewer</option>
            <Options of={staff} />
          </select>
        </fieldset>
        <div class="row end">
          <button type="submit" class="primary">
            Add the task
          </button>
        </div>
      </Form>
    </Dialog>
  );
}
