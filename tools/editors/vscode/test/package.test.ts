// Unpacks umber.vsix away from the sources, and activates it with stand-ins for the editor.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

interface Manifest {
  main: string;
  version: string;
  contributes: { languages: { configuration: string }[]; grammars: { path: string }[] };
}
interface Server {
  command: string;
  args: string[];
}
interface Extension {
  activate(context: { subscriptions: unknown[] }): Promise<void>;
  deactivate(): Promise<void>;
}

const folder = mkdtempSync(join(tmpdir(), "umber-vsix-"));
after(() => {
  rmSync(folder, { recursive: true });
});
execFileSync("python3", ["-m", "zipfile", "--extract", "umber.vsix", folder]);
const load = createRequire(join(folder, "extension/package.json"));
const manifest = load("./package.json") as Manifest;

void test("the package has what its manifest names, and the project's version", () => {
  const { languages, grammars } = manifest.contributes;
  for (const path of [...languages.map((entry) => entry.configuration), ...grammars.map((entry) => entry.path)]) {
    assert.equal(typeof load(path), "object");
  }
  const project = readFileSync(join(process.env.UMBER_SOURCE_DIR ?? "../../..", "CMakeLists.txt"), "utf8");
  assert.ok(project.includes(`project(Umber VERSION ${manifest.version} `));
});

void test("the extension starts one server, and only in a trusted workspace", async () => {
  // The client library extends the editor's classes as it loads.
  mkdirSync(join(folder, "node_modules"));
  writeFileSync(join(folder, "node_modules/vscode.js"), "module.exports = new Proxy({}, { get: (o, k) => o[k] ?? class {} });");
  const settings: Record<string, unknown> = { path: "/opt/umber", includeFolders: ["lib"] };
  const listeners: (() => Promise<void>)[] = [];
  const errors: string[] = [];
  const workspace = {
    isTrusted: false,
    getConfiguration: () => ({ get: (key: string) => settings[key] }),
    onDidGrantWorkspaceTrust: (listener: () => Promise<void>) => listeners.push(listener),
    onDidChangeConfiguration: () => undefined,
  };
  Object.assign(load("vscode") as object, {
    workspace,
    commands: { registerCommand: (_: string, listener: () => Promise<void>) => listeners.push(listener) },
    window: { showErrorMessage: (message: string) => errors.push(message) },
  });

  const running = new Set<Server>();
  class Client {
    constructor(_id: string, _name: string, private readonly server: Server) {}
    start(): Promise<void> {
      if (this.server.command === "missing") return Promise.reject(new Error("no such file"));
      running.add(this.server);
      return Promise.resolve();
    }
    dispose(): Promise<boolean> {
      return Promise.resolve(running.delete(this.server));
    }
  }
  const library = "vscode-languageclient/node";
  assert.equal(typeof (load(library) as Record<string, unknown>).LanguageClient, "function");
  Object.assign(load.cache[load.resolve(library)] ?? {}, { exports: { LanguageClient: Client } });

  const extension = load(`./${manifest.main}`) as Extension;
  await extension.activate({ subscriptions: [] });
  assert.equal(running.size, 0);
  workspace.isTrusted = true;
  await Promise.all(listeners.map((listener) => listener()));
  assert.deepEqual([...running], [{ command: "/opt/umber", args: ["lsp", "-I", "lib"] }]);
  settings.path = "missing";
  await listeners[0]?.();
  assert.match(errors.join(), /umber\.path/);
  await extension.deactivate();
  assert.equal(running.size, 0);
});
