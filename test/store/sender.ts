// Posts `count` tasks, as fast as it can: sender <label> <count>
import { send } from "../../src/api/messages/send.ts";
import { findWorkspace } from "../../src/store/workspace.ts";

const [label, count] = process.argv.slice(2);
for (let n = 0; n < Number(count); n++)
  send(findWorkspace(), { name: "user", vouched: true }, { type: "task-create", subject: `${label}/${n}` });
