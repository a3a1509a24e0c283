// Stored text only ever becomes a text node, never markup.
const $ = (id) => document.getElementById(id);
const token = new URLSearchParams(location.search).get("token");
let view = "notes";
let latest = 0;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

async function api(name, query = {}, body) {
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(`/api/${name}?${new URLSearchParams({ ...query, token })}`, options);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

addEventListener("unhandledrejection", (event) => {
  $("count").textContent = `That did not work: ${event.reason.message}`;
});

const day = (stamp) => (stamp || "").slice(0, 10);
const facts = (...parts) => make("small", {}, parts.filter(Boolean).join(" · "));
const part = (title, ...content) => (content.flat().some(Boolean) ? [make("h2", {}, title), ...content.flat()] : []);
const show = (...parts) => $("detail").replaceChildren(...parts.flat().filter(Boolean));

async function change(name, body) {
  await api(name, {}, body);
  await load();
  $("list").querySelector("button")?.focus();
}

function forgetButton(label, body) {
  const onclick = () => confirm(`${label}?`) && change("forget", body);
  return make("button", { className: "danger", onclick }, label);
}

async function showNote({ id }) {
  const note = await api("why", { id });
  const text = make("textarea", { value: note.text, rows: 4, ariaLabel: "The note's text" });
  const save = make("button", { onclick: () => change("edit", { id, text: text.value }) }, "Save");
  const [label, standing] = note.topic === "always" ? ["Keep as a note", "note"] : ["Make it a rule", "rule"];
  const switching = make("button", { onclick: () => change("edit", { id, text: text.value, standing }) }, label);
  const evidence = note.evidence.flatMap((turn) => [
    make("blockquote", {}, turn.user, facts(turn.host, day(turn.date), turn.id)),
    make("button", { onclick: () => showChat(turn) }, "Open the chat"),
  ]);
  show(
    part("Note", text, save, switching, forgetButton("Forget this note", { id })),
    part("Evidence", evidence.length ? evidence : make("p", {}, `No stored turn. Source: ${note.source}.`)),
    part("Cues", note.cues && make("p", {}, note.cues.join(", "))),
    part("Replaced", note.replaced.map((old) => make("p", {}, old))),
    part("History", note.history.map((step) => facts(day(step.at), step.op, step.by))),
  );
}

async function showChat({ id, session }) {
  const turns = (await api("chat", { id: session })).map((turn) =>
    make(
      "div",
      { id: turn.id },
      make("h2", {}, [day(turn.at), turn.branch].filter(Boolean).join(" · ")),
      make("blockquote", {}, turn.user),
      turn.trace.length > 0 && make("pre", {}, turn.trace.join("\n")),
      turn.replies.map((reply) => make("p", {}, reply)),
    ),
  );
  show(turns, forgetButton("Erase this chat", { chat: session }));
  turns.find((turn) => turn.id === id)?.scrollIntoView();
}

function showGiven(given) {
  const text = given.text ? make("pre", {}, given.text) : make("p", {}, "Nothing.");
  show(part("Prompt", make("blockquote", {}, given.prompt || "(chat start)")), part(`Given: about ${given.tokens} tokens`, text));
}

const VIEWS = {
  notes: {
    open: showNote,
    empty: "No notes yet. Tell your agent a convention, or run: cuecard remember",
    row: (n) => [n.always && make("mark", {}, "rule"), n.topic === "unconfirmed" && make("mark", {}, "unconfirmed"), n.global && make("mark", {}, "global"), n.text, facts(n.source, day(n.date), n.id)],
  },
  chats: {
    open: showChat,
    empty: "No chats yet. To take in past ones, run: cuecard import",
    row: (c) => [c.text, facts(c.host, day(c.date), c.turns && `turns: ${c.turns}`)],
  },
  given: {
    open: showGiven,
    empty: "No prompts yet.",
    row: (g) => [g.prompt || "(chat start)", facts(g.host, day(g.at), g.tokens ? `about ${g.tokens} tokens` : "nothing given")],
  },
};

function markCurrent(buttons, chosen) {
  for (const button of buttons) button.ariaCurrent = String(button === chosen);
}

function row(item) {
  const { row: content, open } = VIEWS[view];
  const button = make("button", {}, content(item));
  button.onclick = () => {
    markCurrent($("list").querySelectorAll("button"), button);
    return open(item);
  };
  return make("li", {}, button);
}

async function load(offset = 0) {
  const asked = ++latest;
  const q = $("search").value;
  const { total, items } = await api(view, { project: $("project").value, q, offset });
  if (asked !== latest) return;
  $("list")[offset ? "append" : "replaceChildren"](...items.map(row));
  $("more").hidden = $("list").children.length >= total;
  $("count").textContent = total ? `${total.toLocaleString()} found` : q ? "Nothing matches." : VIEWS[view].empty;
  if (!offset) show(make("small", {}, "Choose an entry. ↑ and ↓ move, Enter opens, → goes to the details, Esc comes back."));
}

const tabs = document.querySelectorAll("nav button");
for (const tab of tabs) {
  tab.onclick = () => {
    view = tab.dataset.view;
    markCurrent(tabs, tab);
    return load();
  };
}

let typing;
$("search").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(load, 150);
};
$("project").onchange = () => load();
$("more").onclick = () => load($("list").children.length);

addEventListener("keydown", (event) => {
  const rows = [...$("list").querySelectorAll("button")];
  const at = rows.indexOf(event.target);
  const isTyping = event.target.matches("input, textarea, select");
  const target = {
    "/": !isTyping && $("search"),
    ArrowDown: (at >= 0 || event.target === $("search")) && rows[at + 1],
    ArrowUp: at >= 0 && (rows[at - 1] || $("search")),
    ArrowRight: at >= 0 && $("detail"),
    Escape: $("detail").contains(event.target) && $("list").querySelector('[aria-current="true"]'),
  }[event.key];
  if (target) {
    event.preventDefault();
    target.focus();
  }
});

const projects = await api("projects");
$("project").append(...projects.map((p) => make("option", { value: p.tag }, `${p.name} (${p.notes.toLocaleString()})`)));
tabs[0].click();
