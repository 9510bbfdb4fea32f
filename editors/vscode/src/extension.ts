import { commands, Uri, window, workspace, type ExtensionContext } from "vscode";
import { LanguageClient, type ExecuteCommandSignature } from "vscode-languageclient/node";

const SECTION = "lscriptc";
const LANGUAGES = ["lua", "lscript"];

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  // Each restart waits for the last, so that two quick changes leave one server.
  let starting = start();
  context.subscriptions.push(
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SECTION)) {
        starting = starting.then(deactivate).then(start);
      }
    }),
  );
  await starting;
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) {
    await stopping.dispose();
  }
}

async function start(): Promise<void> {
  const settings = workspace.getConfiguration(SECTION);
  const command = settings.get("path", "lscriptc");
  const game = settings.get<string>("game");
  client = new LanguageClient(
    SECTION,
    { command, args: game ? ["lsp", "--game", game] : ["lsp"] },
    {
      documentSelector: LANGUAGES.flatMap((language) => [
        { language, scheme: "file" },
        { language, scheme: "untitled" },
      ]),
      middleware: { executeCommand: saveAndMigrate },
    },
  );
  try {
    await client.start();
  } catch {
    void offerSettings(`Cannot start "${command}". Install lscriptc, or set lscriptc.path.`);
  }
}

async function offerSettings(message: string): Promise<void> {
  if (await window.showErrorMessage(message, "Open Settings")) {
    await commands.executeCommand("workbench.action.openSettings", SECTION);
  }
}

/** The server's one command. A code action names the file; the palette means the active one. */
async function saveAndMigrate(
  command: string,
  [named]: unknown[],
  next: ExecuteCommandSignature,
): Promise<void> {
  const document =
    typeof named === "string"
      ? await workspace.openTextDocument(Uri.parse(named))
      : window.activeTextEditor?.document;
  if (!document || (document.isDirty && !(await document.save()))) {
    return;
  }
  const migration = Promise.resolve<unknown>(next(command, [document.uri.toString()]));
  window.setStatusBarMessage("$(sync~spin) lscriptc: migrating and replaying", migration);
  await migration;
}
