// Runs the checker under Pyodide, away from the page's thread. Every file comes from this folder.

import { loadPyodide } from "./pyodide/pyodide.mjs";
import temml from "./temml/temml.mjs";

// Pyodide fetches its own files and reports no progress, so the bytes are counted as they pass.
const plainFetch = fetch;
self.fetch = async (...request) => {
  const response = await plainFetch(...request);
  if (!response.ok) throw new Error(`${response.url} could not be loaded`);
  response.clone().body.pipeTo(new WritableStream({ write: (chunk) => postMessage({ loaded: chunk.length }) }));
  return response;
};
// It also only logs some of its failures.
self.onunhandledrejection = ({ reason }) => postMessage({ failure: String(reason) });

function typeset(latex, displayMode, lenient, definitions) {
  const macros = JSON.parse(definitions);
  for (;;) {
    try {
      return temml.renderToString(latex, { displayMode, macros: { ...macros }, throwOnError: true, wrap: "none" });
    } catch (error) {
      const [, command, name] = /Unsupported function name: (\\([a-zA-Z]+))/.exec(error.message) ?? [];
      if (!lenient || !command || command in macros) return undefined;
      macros[command] = `\\texttt{\\textbackslash ${name}}`;
    }
  }
}

async function start() {
  const bytes = async (name) => (await fetch(name)).arrayBuffer();
  const [pyodide, ...archives] = await Promise.all([loadPyodide(), bytes("flint.whl"), bytes("python.zip")]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", { extractDir });
  pyodide.registerJsModule("temml", { typeset });
  return pyodide.pyimport("derivations.book.browser.answering").answer;
}

const started = start();

self.onmessage = async ({ data: { text, name } }) => {
  const answer = await started;
  const progress = (checked) => postMessage({ checked });
  progress(0);
  postMessage({ answer: JSON.parse(answer(text, name, progress)) });
};
