import { useState } from "preact/hooks";
import { Form, Options, type Values } from "../parts/form.tsx";
import { Icon } from "../parts/icon.tsx";
import { act } from "../server.ts";
import { useStatus } from "../status.ts";

/** By room, so that a look at another view loses nothing. */
const drafts = new Map<string, string>();

export function Compose({ room }: { room: string }) {
  const { agents } = useStatus();
  const [files, setFiles] = useState<File[]>([]);
  async function send(_values: Values, data: FormData): Promise<string> {
    data.set("room", room);
    for (const file of files) data.append("files[]", file);
    const { warnings } = await act("send", data);
    drafts.delete(room);
    setFiles([]);
    document.querySelector(".letters")?.scrollTo(0, 0);
    return warnings.join(" ");
  }
  return (
    <Form class="compose" action={send}>
      <textarea
        ref={(box) => {
          if (box && !box.value) box.value = drafts.get(room) ?? "";
        }}
        name="text"
        rows={2}
        placeholder={`Write in ${room}. Markdown works, and Ctrl+Enter sends.`}
        aria-label="Message"
        onInput={({ currentTarget }) => drafts.set(room, currentTarget.value)}
      />
      <div class="row">
        <select name="to" aria-label="To">
          <option value="">To the room</option>
          <Options of={agents.filter(({ state }) => state !== "retired").map(({ name }) => name)} />
        </select>
        <label class="button">
          <Icon name="file" />
          Attach
          <input type="file" multiple onChange={({ currentTarget }) => setFiles([...(currentTarget.files ?? [])])} />
        </label>
        <span class="grow muted small">{files.map(({ name }) => name).join(", ")}</span>
        <button type="submit" class="primary">
          Send
        </button>
      </div>
    </Form>
  );
}
