// Starts `derivations server` for the languages that activate this extension.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { activationEvents } = require("./package.json");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("derivations").get("command");
  const languages = activationEvents.map((event) => event.replace("onLanguage:", ""));
  const documentSelector = languages.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme })));
  const synchronize = { fileEvents: workspace.createFileSystemWatcher("**/*.{tex,sty,cls,md,qmd,toml,yml,yaml}") };
  client = new LanguageClient("derivations", { command, args: ["server"] }, { documentSelector, synchronize });
  return client.start();
};

exports.deactivate = () => client?.stop();
