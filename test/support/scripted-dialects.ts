// How each CLI's model API words a conversation, a response and an error. Used by scripted-model.ts.

export function dialectOf(url, headers) {
  if (/opencode/.test(headers["user-agent"])) return opencode.path.test(url) ? opencode : undefined;
  return [claude, codex, gemini, copilot].find((dialect) => dialect.path.test(url));
}

const textOf = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? "");

function callOf(reply, tools) {
  const [name, input, namespace] = reply.kind === "tool" ? [reply.name, reply.input] : tools[reply.kind](reply);
  return { name, input, namespace };
}

const CLAUDE_ERRORS = {
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  500: "api_error",
  529: "overloaded_error",
};

const claude = {
  provider: "claude",
  path: /^\/v1\/messages(\?|$)/,
  tools: {
    shell: ({ command }) => ["Bash", { command }],
    write: ({ path, content }) => ["Write", { file_path: path, content }],
    edit: ({ path, before, after }) => ["Edit", { file_path: path, old_string: before, new_string: after }],
    read: ({ path }) => ["Read", { file_path: path }],
    mcp: ({ server, name, input }) => [`mcp__${server}__${name}`, input],
  },
  conversation: ({ messages }) =>
    messages.flatMap(({ role, content }) =>
      (Array.isArray(content) ? content : [{ text: content }]).map((block) =>
        block.type === "tool_result"
          ? { from: "tool", text: textOf(block.content) }
          : { from: role === "assistant" ? "model" : role, text: block.text ?? "" },
      ),
    ),
  *respond(replies, { id, body, usage }) {
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model, content: [] };
    yield { type: "message_start", message: { ...message, usage: { input_tokens: usage.input, output_tokens: 1 } } };
    for (const [index, reply] of replies.entries()) {
      const call = reply.kind !== "text" && callOf(reply, this.tools);
      const [content_block, delta] = call
        ? [
            { type: "tool_use", id: `toolu_${id}${index}`, name: call.name, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
          ]
        : [
            { type: "text", text: "" },
            { type: "text_delta", text: reply.text },
          ];
      yield { type: "content_block_start", index, content_block };
      yield { type: "content_block_delta", index, delta };
      yield { type: "content_block_stop", index };
    }
    const stop_reason = replies.every((reply) => reply.kind === "text") ? "end_turn" : "tool_use";
    yield { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output } };
    yield { type: "message_stop" };
  },
  error: ({ status, message, fields }) => ({
    type: "error",
    error: { type: CLAUDE_ERRORS[status] ?? "invalid_request_error", message, ...fields },
  }),
};

const prefixed = (sign, text) => text.trimEnd().replace(/^/gm, sign);
const patch = (body) => [
  "exec_command",
  { cmd: `apply_patch <<'PATCH'\n*** Begin Patch\n${body}\n*** End Patch\nPATCH` },
];

const codex = {
  provider: "codex",
  path: /^\/v1\/responses$/,
  tools: {
    shell: ({ command }) => ["exec_command", { cmd: command }],
    write: ({ path, content }) => patch(`*** Add File: ${path}\n${prefixed("+", content)}`),
    edit: ({ path, before, after }) =>
      patch(`*** Update File: ${path}\n@@\n${prefixed("-", before)}\n${prefixed("+", after)}`),
    read: ({ path }) => ["exec_command", { cmd: `cat '${path}'` }],
    mcp: ({ server, name, input }) => [name, input, `mcp__${server}`],
  },
  conversation: ({ input }) =>
    input.map((item) =>
      item.type?.endsWith("_output")
        ? { from: "tool", text: textOf(item.output) }
        : { from: item.role === "assistant" || item.call_id ? "model" : item.role, text: textOf(item.content) },
    ),
  *respond(replies, { id, usage }) {
    for (const [index, reply] of replies.entries()) {
      const call = reply.kind !== "text" && callOf(reply, this.tools);
      const item = call
        ? {
            type: "function_call",
            call_id: `call_${id}${index}`,
            name: call.name,
            namespace: call.namespace,
            arguments: JSON.stringify(call.input),
          }
        : { type: "message", role: "assistant", content: [{ type: "output_text", text: reply.text }] };
      yield { type: "response.output_item.done", item };
    }
    const counts = { input_tokens: usage.input, output_tokens: usage.output, total_tokens: usage.input + usage.output };
    yield { type: "response.completed", response: { id: `resp_${id}`, usage: counts } };
  },
  error: ({ message, fields }) => ({ error: { message, ...fields } }),
};

const gemini = {
  provider: "gemini",
  path: /:streamGenerateContent/,
  tools: {
    shell: ({ command }) => ["run_shell_command", { command }],
    write: ({ path, content }) => ["write_file", { file_path: path, content }],
    edit: ({ path, before, after }) => [
      "replace",
      { file_path: path, instruction: "edit", old_string: before, new_string: after },
    ],
    read: ({ path }) => ["read_file", { file_path: path }],
    mcp: ({ server, name, input }) => [`mcp_${server}_${name}`, input],
  },
  conversation: ({ contents }) =>
    contents.flatMap(({ role, parts }) =>
      parts.map(({ text = "", functionResponse: result }) =>
        result ? { from: "tool", text: result.response.output ?? result.response.error } : { from: role, text },
      ),
    ),
  *respond(replies, { usage }) {
    const parts = replies.map((reply) => {
      const call = reply.kind !== "text" && callOf(reply, this.tools);
      return call ? { functionCall: { name: call.name, args: call.input } } : { text: reply.text };
    });
    yield {
      candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata: {
        promptTokenCount: usage.input,
        candidatesTokenCount: usage.output,
        totalTokenCount: usage.input + usage.output,
      },
    };
  },
  error: ({ status, message }) => ({ error: { code: status, message } }),
};

const copilot = {
  provider: "copilot",
  path: /^\/v1\/chat\/completions$/,
  tools: {
    shell: ({ command }) => ["bash", { command, description: "run" }],
    write: ({ path, content }) => ["create", { path, file_text: content }],
    edit: ({ path, before, after }) => ["edit", { path, old_str: before, new_str: after }],
    read: ({ path }) => ["view", { path }],
    mcp: ({ server, name, input }) => [`${server}-${name}`, input],
  },
  conversation: ({ messages }) =>
    messages.map(({ role, content }) => ({ from: role === "assistant" ? "model" : role, text: textOf(content) })),
  *respond(replies, { id, body, usage }) {
    const tool_calls = replies
      .filter((reply) => reply.kind !== "text")
      .map((reply) => callOf(reply, this.tools))
      .map(({ name, input }, index) => ({
        index,
        id: `call_${id}${index}`,
        type: "function",
        function: { name, arguments: JSON.stringify(input) },
      }));
    const content = replies.map((reply) => reply.text ?? "").join("");
    const chunk = { id, object: "chat.completion.chunk", model: body.model };
    yield { ...chunk, choices: [{ index: 0, delta: { role: "assistant", content, tool_calls } }] };
    yield {
      ...chunk,
      choices: [{ index: 0, delta: {}, finish_reason: tool_calls.length > 0 ? "tool_calls" : "stop" }],
      usage: { prompt_tokens: usage.input, completion_tokens: usage.output, total_tokens: usage.input + usage.output },
    };
    yield "[DONE]";
  },
  error: ({ message }) => ({ error: { message } }),
};

const opencode = {
  ...copilot,
  provider: "opencode",
  tools: {
    shell: copilot.tools.shell,
    write: ({ path, content }) => ["write", { filePath: path, content }],
    edit: ({ path, before, after }) => ["edit", { filePath: path, oldString: before, newString: after }],
    read: ({ path }) => ["read", { filePath: path }],
    mcp: ({ server, name, input }) => [`${server}_${name}`, input],
  },
};
