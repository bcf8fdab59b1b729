import { pairRoom, USER } from "../../../core/protocol/message/message.ts";
import { useDraftFiles } from "../drafts.ts";
import { Form, Options, type Values } from "../parts/form.tsx";
import { Icon } from "../parts/icon.tsx";
import { act } from "../server.ts";
import { useStatus } from "../status.ts";
import { benchedWarning } from "./team.tsx";

export function Compose({ room }: { room: string }) {
  const { agents } = useStatus();
  const [files, changeFiles] = useDraftFiles(`room ${room}`);
  async function send({ to }: Values, data: FormData): Promise<string> {
    data.set("room", room);
    for (const file of files) data.append("files[]", file);
    const { warnings } = await act("send", data);
    changeFiles((now) => now.filter((file) => !files.includes(file)));
    document.querySelector(".messages")?.scrollTo(0, 0);
    const benched = agents.filter(
      ({ name, state }) => state === "benched" && (name === to || room === pairRoom(name, USER)),
    );
    return [...warnings, ...benched.map(({ name }) => benchedWarning(name))].join(" ");
  }
  function attach(input: HTMLInputElement): void {
    const added = [...(input.files ?? [])];
    changeFiles((now) => [...now.filter((old) => !added.some(({ name }) => name === old.name)), ...added]);
    input.value = "";
  }
  return (
    <Form class="compose" draft={`room ${room}`} action={send}>
      <textarea
        name="text"
        rows={2}
        placeholder={`Write in ${room}. Markdown works, and Ctrl+Enter sends.`}
        aria-label="Message"
      />
      <div class="row">
        <select name="to" aria-label="To">
          <option value="">To the room</option>
          <Options of={agents.filter(({ state }) => state !== "retired").map(({ name }) => name)} />
        </select>
        <label class="button">
          <Icon name="file" />
          Attach
          <input type="file" multiple onChange={({ currentTarget }) => attach(currentTarget)} />
        </label>
        <span class="grow row">
          {files.map((file) => (
            <button
              key={file.name}
              type="button"
              class="quiet small"
              aria-label={`Remove ${file.name}`}
              onClick={() => changeFiles((now) => now.filter((each) => each !== file))}
            >
              {file.name} <Icon name="close" />
            </button>
          ))}
        </span>
        <button type="submit" class="primary">
          Send
        </button>
      </div>
    </Form>
  );
}
