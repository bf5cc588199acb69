const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {string} */
function program() {
  return vscode.workspace.getConfiguration("psm").get("path") || "psm";
}

/** @returns {Promise<void>} */
async function stopServer() {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) {
    await stopping.stop();
  }
}

/** @returns {Promise<void>} */
async function restartServer() {
  await stopServer();
  const server = { command: program(), args: ["lsp"] };
  client = new LanguageClient("psm", "psm", server, { documentSelector: [{ language: "psm" }] });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Could not run "${server.command} lsp". Install psm, or give its place in the setting psm.path.`);
  }
}

/** @returns {Promise<void>} */
async function openView() {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.languageId !== "psm" || document.isUntitled) {
    vscode.window.showErrorMessage("Open a saved .psm file to view it.");
    return;
  }
  if (document.isDirty && !(await document.save())) {
    return;
  }
  /** @type {string[]} */
  const more = vscode.workspace.getConfiguration("psm").get("viewArguments", []);
  // psm is the terminal's own program, with no shell, so no character in the file's name is special.
  const terminal = vscode.window.createTerminal({
    name: `psm view ${path.basename(document.fileName)}`,
    shellPath: program(),
    shellArgs: ["view", document.fileName, ...more],
    cwd: path.dirname(document.fileName),
  });
  terminal.show(true);
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
async function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("psm.view", openView),
    vscode.commands.registerCommand("psm.restart", restartServer),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("psm.path") && restartServer()),
  );
  await restartServer();
}

module.exports = { activate, deactivate: stopServer };
