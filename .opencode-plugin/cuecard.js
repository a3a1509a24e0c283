// Cuecard for OpenCode: runs the hooks of cuecard.json, beside this file, from its callbacks.
// A callback that throws would end the user's turn, so only a guard's refusal ever does.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const SHELL = process.platform === "win32" ? ["powershell", "-NoProfile", "-Command"] : ["/bin/sh", "-c"];

function readSettings() {
  try {
    return JSON.parse(readFileSync(new URL("cuecard.json", import.meta.url), "utf8"));
  } catch {
    return {};
  }
}

function run(handler, payload) {
  return new Promise((resolve) => {
    const env = { ...process.env, CLAUDE_PLUGIN_ROOT: ROOT };
    const [shell, ...flags] = SHELL;
    const child = spawn(shell, [...flags, handler.command], { cwd: payload.cwd, env, stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    const chunks = [];
    const finish = () => {
      clearTimeout(timer);
      child.kill("SIGKILL");
      resolve(Buffer.concat(chunks).toString());
    };
    // OpenCode would wait for ever.
    const timer = setTimeout(finish, handler.timeout * 1000);
    child.on("error", finish).on("close", finish);
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  });
}

const spared = (callback) => async (...given) => {
  try {
    return await callback(...given);
  } catch {
    return undefined;
  }
};

export const Cuecard = async ({ directory, client }) => {
  const settings = readSettings();
  const unstarted = new Set();
  const prompted = new Set();
  const parents = new Map();
  const answers = new Map();
  const endpoints = new Map();
  let hostConfig = {};
  let unawaited = Promise.resolve();

  const fire = spared(async (name, session, fields = {}) => {
    const chat = parents.has(session) ? { session_id: parents.get(session), agent_id: session } : { session_id: session };
    const payload = { opencode: true, hook_event_name: name, cwd: directory, endpoint: endpoints.get(session), ...chat, ...fields };
    for (const { matcher = "", hooks } of settings.hooks[name]) {
      const reply = new RegExp(matcher).test(fields.tool_name) && (await run(hooks[0], payload));
      if (!reply) continue;
      const { hookSpecificOutput, systemMessage } = JSON.parse(reply);
      return { ...hookSpecificOutput, systemMessage };
    }
    return undefined;
  });
  // A toast replaces the one before it, so the replies of one moment share one.
  const show = spared(async (...replies) => {
    const message = replies.map((reply) => reply?.systemMessage).filter(Boolean).join("\n");
    if (message) await client.tui.showToast({ body: { message, variant: "info" } });
  });
  // OpenCode does not wait for events, so they are kept in order here.
  const queue = (...event) => (unawaited = unawaited.then(() => fire(...event)));
  const toolFields = (input, args) => ({ tool_name: input.tool, tool_input: args, tool_use_id: input.callID });

  return {
    config: spared((config) => {
      hostConfig = config;
      config.mcp ??= {};
      for (const [name, server] of Object.entries(settings.mcpServers)) {
        const args = server.args.map((word) => word.replace("${CLAUDE_PLUGIN_ROOT}", () => ROOT));
        config.mcp[name] ??= { type: "local", command: [server.command, ...args] };
      }
    }),

    event: spared(({ event: { type, properties } }) => {
      const session = properties.sessionID;
      if (type === "session.created") {
        unstarted.add(session);
        if (properties.info.parentID) parents.set(session, properties.info.parentID);
      } else if (type === "session.compacted") {
        queue("PostCompact", session);
      } else if (type === "session.idle" && prompted.has(session)) {
        queue("Stop", session, { last_assistant_message: answers.get(session) });
        answers.delete(session);
      }
    }),

    // OpenCode stores a command's template, or a skill's body, as if the user had typed it.
    "command.execute.before": spared((input, { parts }) => {
      const cuecardTyped = `/${input.command} ${input.arguments ?? ""}`.trim();
      const template = parts.find((part) => part.type === "text");
      if (template) template.metadata = { ...template.metadata, cuecardTyped };
    }),

    "chat.message": spared(async ({ sessionID }, { message, parts }) => {
      await unawaited;
      endpoints.set(sessionID, hostConfig.provider?.[message.model?.providerID]?.options?.baseURL || "default");
      const replies = [];
      if (unstarted.delete(sessionID)) {
        replies.push(await fire(parents.has(sessionID) ? "SubagentStart" : "SessionStart", sessionID));
      }
      if (!parents.has(sessionID)) {
        prompted.add(sessionID);
        const typed = parts.filter((part) => part.type === "text" && !part.synthetic && !part.ignored);
        const prompt = typed.map((part) => part.metadata?.cuecardTyped ?? part.text).join("\n");
        replies.push(await fire("UserPromptSubmit", sessionID, { prompt, prompt_id: message.id }));
      }
      show(...replies);
      const text = replies.map((reply) => reply?.additionalContext).filter(Boolean).join("\n");
      const id = `prt_${randomUUID().replaceAll("-", "")}`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    }),

    "tool.execute.before": async (input, output) => {
      const ask = spared(() => fire("PreToolUse", input.sessionID, toolFields(input, output.args)));
      const reply = await ask();
      if (reply?.permissionDecision === "deny") throw new Error(reply.permissionDecisionReason);
    },

    "tool.execute.after": spared(async (input, output) => {
      const outcome = { exit_code: output.metadata?.exit, output: output.metadata?.output };
      const reply = await fire("PostToolUse", input.sessionID, { ...toolFields(input, input.args), ...outcome });
      show(reply);
      const text = reply?.additionalContext;
      if (text && Array.isArray(output.content)) output.content.push({ type: "text", text });
      else if (text) output.output += `\n\n${text}`;
    }),

    "experimental.text.complete": spared(({ sessionID }, { text }) => {
      if (prompted.has(sessionID)) answers.set(sessionID, text);
    }),

    dispose: spared(async () => {
      for (const session of prompted) queue("SessionEnd", session);
      await unawaited;
    }),
  };
};
