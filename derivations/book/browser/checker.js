// The page: a text, the report on it, and the buttons that lead from one to the other.

import { Engine } from "./engine.js";
import examples from "./examples.js";

const PAUSE = 600; // milliseconds without typing before a check
const UNNAMED = "text"; // without a suffix, the checker tells Markdown from LaTeX by the text itself

const element = (id) => document.getElementById(id);
const page = document.querySelector(".checker");
const [source, report, progress] = ["source", "report", "progress"].map(element);

const named = (name, text = "") => ({ name, lineEnd: text.includes("\r\n") ? "\r\n" : "\n" });

let file;
let edits = []; // what the buttons of the report stand for
let earlier = []; // the texts that a button replaced, for Undo
let timer;

const engine = new Engine({
  loading(bytes) {
    const share = bytes / page.dataset.size;
    if (share < 1) say("Loading the checker…", "loading", share);
    else say("Starting Python…", "loading");
  },
  checking: (share) => say("Checking…", "checking", share || undefined),
  answered(request, answer) {
    if (request.text !== source.value) return; // the check of the newer text is about to start
    report.innerHTML = answer.html; // made by the checker, which escapes the author's text
    edits = answer.edits;
    report.ariaBusy = "false";
    say(answer.summary, "done");
  },
  failed: (cause) => say(`The checker stopped: ${cause}`, "stopped"),
});

function say(words, state, share) {
  if (element("status").textContent !== words) element("status").textContent = words;
  page.dataset.state = state;
  progress.hidden = state !== "loading" && state !== "checking";
  element("stop").hidden = state !== "checking";
  element("again").hidden = state !== "stopped";
  if (share === undefined) progress.removeAttribute("value");
  else progress.value = share;
}

// From now on the report is about an older text, and its edits would land in the wrong places.
function changed(pause = 0) {
  report.ariaBusy = "true";
  for (const button of report.querySelectorAll("button")) button.disabled = true;
  if (page.dataset.state !== "loading") say("Checking…", "checking");
  element("undo").hidden = !earlier.length;
  element("name").textContent = file.name === UNNAMED ? "" : file.name;
  clearTimeout(timer);
  timer = setTimeout(() => engine.check({ text: source.value, name: file.name }), pause);
}

function replaceText(text, from = file) {
  earlier.push({ text: source.value, file });
  [source.value, file] = [text, from];
  changed();
}

function load(text, from) {
  replaceText(text, from);
  show("report");
  report.scrollTop = source.scrollTop = 0;
}

function show(part) {
  page.dataset.shown = part;
  for (const tab of document.querySelectorAll("[data-show]")) tab.ariaPressed = tab.dataset.show === part;
}

function select(start, end) {
  show("source");
  source.setSelectionRange(start, start);
  source.focus(); // which scrolls to a caret, but not to a selection
  source.setSelectionRange(start, end);
}

async function open(chosen) {
  let text;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(await chosen.arrayBuffer());
  } catch {
    return say(`${chosen.name} is not UTF-8 text. Save it as UTF-8, and open it again.`, "done");
  }
  if (/\.ipynb$/i.test(chosen.name)) return say("A notebook cannot be edited here. Paste its text instead.", "done");
  load(text, named(chosen.name, text));
}

function save() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([source.value.replaceAll("\n", file.lineEnd)]));
  link.download = file.name === UNNAMED ? "notes.txt" : file.name;
  link.click();
  URL.revokeObjectURL(link.href);
}

report.addEventListener("click", ({ target }) => {
  const edit = edits[target.dataset.edit];
  if (!edit) return;
  if (edit.text === null) return select(edit.start, edit.end);
  replaceText(source.value.slice(0, edit.start) + edit.text + source.value.slice(edit.end));
  element("undo").focus(); // as the button that had the focus is about to go
});

// A text that takes the place of a whole file may be of another kind.
source.addEventListener("beforeinput", () => {
  if (source.selectionEnd - source.selectionStart === source.value.length) file = named(UNNAMED);
});

source.addEventListener("input", () => {
  earlier = []; // Undo would now throw away what was typed
  changed(PAUSE);
});

element("examples").addEventListener("change", ({ target }) => {
  load(examples[target.value], named(target.value));
  target.value = "";
});

element("file").addEventListener("change", async ({ target }) => {
  await open(target.files[0]);
  target.value = "";
});

element("undo").addEventListener("click", () => {
  ({ text: source.value, file } = earlier.pop());
  changed();
});

element("stop").addEventListener("click", () => {
  clearTimeout(timer);
  engine.stop();
  say("Stopped.", "stopped");
});

element("again").addEventListener("click", () => changed());
element("open").addEventListener("click", () => element("file").click());
element("save").addEventListener("click", save);
for (const tab of document.querySelectorAll("[data-show]")) tab.addEventListener("click", () => show(tab.dataset.show));

// The tab keeps the text, so that following a link or reloading loses nothing.
addEventListener("pagehide", () => sessionStorage.setItem("draft", JSON.stringify({ text: source.value, file })));
const [[name, text]] = Object.entries(examples);
({ text: source.value, file } = JSON.parse(sessionStorage.getItem("draft")) ?? { text, file: named(name) });
changed();
