import { closeDialog, Dialog } from "../parts/dialog.tsx";
import { Field, Form, type Values } from "../parts/form.tsx";
import { act } from "../server.ts";
import { useStatus, useWorkers } from "../status.ts";
import { TaskFields } from "./task-actions.tsx";

export function AddTask() {
  const gates = [...useStatus().checks.map((name) => `check:${name}`), ...useWorkers().map((name) => `review:${name}`)];
  async function add({ title = "", ...fields }: Values) {
    const result = await act("addTask", { title, fields: fields as Record<string, string> });
    closeDialog();
    return result;
  }
  return (
    <Dialog title="Add a task">
      <Form class="stack tight" action={add}>
        <Field label="Title">
          <input name="title" required autofocus />
        </Field>
        <Field label="Notes">
          <textarea name="body" rows={3} />
        </Field>
        <Field label="How to tell that it is done">
          <input name="acceptance" />
        </Field>
        <TaskFields />
        <fieldset class="row">
          <legend>Gates, besides those of the config</legend>
          {[...gates, "approval"].map((gate) => (
            <label key={gate} class="tick">
              <input type="checkbox" name="gates" value={gate} />
              {gate}
            </label>
          ))}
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
