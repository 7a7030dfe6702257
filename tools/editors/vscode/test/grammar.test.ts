// The grammar, in the engine that VS Code runs it with.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, Registry, parseRawGrammar } from "vscode-textmate";

const repository = process.env.UMBER_SOURCE_DIR ?? "../../..";
const grammarPath = "umber.tmLanguage.json";
const grammar = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner,
    createOnigString,
  })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(grammarPath, "utf8"), grammarPath)),
}).loadGrammar("source.umber");

/** Each token that is not blank, with its innermost scope. Nothing may be left open at the end. */
async function tokens(source: string): Promise<[string, string][]> {
  const loaded = await grammar;
  assert.ok(loaded);
  const found: [string, string][] = [];
  let state = INITIAL;
  for (const line of source.split("\n")) {
    const result = loaded.tokenizeLine(line, state);
    for (const token of result.tokens) {
      const text = line.slice(token.startIndex, token.endIndex).trim();
      if (text !== "") found.push([text, token.scopes.at(-1) ?? ""]);
    }
    state = result.ruleStack;
  }
  assert.equal(state.depth, 1, source.slice(0, 200));
  return found;
}

void test("each kind of token gets its scope", async () => {
  const cases: [source: string, token: string, scope: string][] = [
    ["#[compute(8, [1][0])] fn blur() {}", "compute", "entity.other.attribute-name"],
    ["fn blur<T>() {}", "blur", "entity.name.function"],
    ["shared tile: [f32; 4];", "shared", "storage.type"],
    ["let shared = 1;", "shared", "variable.other"],
    ["export fold::<Max> as max;", "export", "storage.type"],
    ["export as u32", "export", "variable.other"],
    ["let m: mat4x3;", "mat4x3", "support.type"],
    ["Uniform<Camera>", "Camera", "entity.name.type"],
    ["2.0 * PI", "PI", "variable.other.constant"],
    ["1.5e-3f32", "1.5e-3f32", "constant.numeric"],
    ["0..n", "0", "constant.numeric"],
    ["1.max(2)", "max", "entity.name.function"],
    ["'outer: loop {}", "'outer", "entity.name.label"],
    ["b'\"' + x", "x", "variable.other"],
    ['println!("a \\" {x:?}")', "{x:?}", "constant.other.placeholder"],
    ['r#"a " b"# + x', "x", "variable.other"],
    ["a!=b", "a", "variable.other"],
    ["/* a /* b */ c */", "c", "comment.block"],
    ["/// Words.", "/// Words.", "comment.line.documentation"],
    ["r#type", "r#type", "variable.other"],
  ];
  for (const [source, token, scope] of cases) {
    const found = (await tokens(source)).find(([text]) => text === token);
    assert.ok(found?.[1].startsWith(scope), `${token} in ${source} is ${String(found)}`);
  }
});

void test("every keyword of the compiler is known", async () => {
  const table = readFileSync(join(repository, "frontend/syntax/tokens.def"), "utf8");
  const keywords = [...table.matchAll(/^UMBER_KEYWORD\(\w+, "([a-z]+)"\)/gm)].map((match) => match[1]);
  assert.ok(keywords.length > 30);
  const unknown = (await tokens(keywords.join(", "))).filter(([, scope]) => /^(variable|entity|source)/.test(scope));
  assert.deepEqual(unknown, []);
});

void test("the examples and the library have a scope for everything", async () => {
  let count = 0;
  for (const folder of ["docs/examples", "stdlib"].map((name) => join(repository, name))) {
    for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
      if (!name.endsWith(".umb")) continue;
      const found = await tokens(readFileSync(join(folder, name), "utf8"));
      count += found.length;
      assert.deepEqual(found.filter(([, scope]) => /^(source|invalid)/.test(scope)), [], name);
    }
  }
  assert.ok(count > 50_000);
});
