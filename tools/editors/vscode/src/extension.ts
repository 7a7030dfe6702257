import { commands, window, workspace, type ExtensionContext } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;
let restarts = Promise.resolve();

async function start(): Promise<void> {
  const settings = workspace.getConfiguration("umber");
  const command = settings.get("path", "umber");
  const folders = settings.get<string[]>("includeFolders", []);
  client = new LanguageClient(
    "umber",
    "Umber",
    { command, args: ["lsp", ...folders.flatMap((folder) => ["-I", folder])] },
    { documentSelector: [{ scheme: "file", language: "umber" }] },
  );
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`Cannot run \`${command} lsp\`. Install Umber, or change the setting umber.path.`);
  }
}

async function stop(): Promise<void> {
  const stopping = client;
  client = undefined;
  // A server that never started, or that hangs, must not keep the next from starting.
  await stopping?.dispose().catch(() => undefined);
}

/** One at a time, so that quick changes to the settings leave one server. */
function restart(): Promise<void> {
  restarts = restarts.then(stop).then(() => (workspace.isTrusted ? start() : undefined));
  return restarts;
}

export function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("umber.restartServer", restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => (change.affectsConfiguration("umber") ? restart() : undefined)),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return restarts.then(stop);
}
