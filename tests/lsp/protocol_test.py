"""Framing, the life cycle, and keeping a text in step with the editor's."""
import random
import subprocess
import unittest

from tests.host.sandbox import UMBER
from tests.lsp.editor import Editor, position_after

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS, NOT_INITIALIZED = -32700, -32600, -32601, -32602, -32002


class ProtocolTest(Editor):
    def expect_life(self) -> None:
        self.assertIn("const A: u32 = 1", self.ask("hover", "const ‸A: u32 = 1;")["contents"]["value"])

    def test_a_malformed_body_gets_an_error(self) -> None:
        for body, code, number in [
                (b"", PARSE_ERROR, None), (b'{"id": 1, "method', PARSE_ERROR, None), (b'"\xff"', PARSE_ERROR, None),
                (b"[]", INVALID_REQUEST, None), (b"4", INVALID_REQUEST, None), (b'{"id": 7}', INVALID_REQUEST, 7),
                (b'{"id": "a", "method": 3}', INVALID_REQUEST, "a"),
                (b"[" * 50000 + b"]" * 50000, INVALID_REQUEST, None),
                (b'{"id": {}, "method": "shutdown"}', INVALID_REQUEST, None),
                (b'{"id": 8, "method": "nothing"}', NO_METHOD, 8),
                (b'{"id": 9, "method": "textDocument/hover"}', INVALID_PARAMS, 9)]:
            with self.subTest(body[:40]):
                self.send_body(body)
                reply = self.reply()
                self.assertEqual((reply["error"]["code"], reply["id"]), (code, number))
                self.expect_life()

    def test_it_finds_the_next_message_after_a_bad_header(self) -> None:
        for data in [b"Content-Length: many\r\n\r\n{}", b"Content-Length: -2\r\n\r\n{}", b"Hello\r\n\r\n",
                     b"Content-Length: 99999999999999999999999\r\n\r\n", b'Content-Length: 3\r\n\r\n{"id": 1}']:
            with self.subTest(data):
                self.send_bytes(data)
                self.assertEqual(self.reply()["error"]["code"], PARSE_ERROR)
                self.expect_life()

    def test_a_message_may_come_in_pieces_and_with_other_headers(self) -> None:
        body = '{"id": "é", "method": "workspace/symbol", "params": {"query": ""}}'.encode()
        for byte in b"content-length:%d\r\nContent-Type: application/vscode-jsonrpc\r\n\r\n%s" % (len(body), body):
            self.send_bytes(bytes([byte]))
        self.assertEqual(self.reply(), {"jsonrpc": "2.0", "id": "é", "result": []})

    def test_bad_parameters(self) -> None:
        params = self.open("const A: u32 = 1;")
        for position in [{"line": -1, "character": 0}, {"line": "0", "character": 0}, {"line": 0}, None]:
            reply = self.attempt("textDocument/hover", {**params, "position": position})
            self.assertEqual(reply["error"]["code"], INVALID_PARAMS)
        self.assertIsNone(self.request("textDocument/hover", {**params, "position": {"line": 2**40, "character": 99}}))
        for method in ("hover", "definition", "references", "signatureHelp", "semanticTokens/full"):
            self.assertIsNone(self.request("textDocument/" + method, {**params, "textDocument": {"uri": "file:///no"}}))

    def test_a_bad_notification_is_logged(self) -> None:
        self.notify("textDocument/didOpen", {"textDocument": 3})
        self.notify("textDocument/didChange", {"textDocument": {"uri": self.uri("shut.umb")}, "contentChanges": []})
        self.notify("$/cancelRequest", {"id": 1})
        self.notify("no/such/thing", None)
        self.expect_life()
        self.assertEqual(len(self.logged), 2)
        self.assertIn("is not open", self.logged.pop())
        self.logged.clear()

    def test_life_cycle(self) -> None:
        self.assertEqual(self.attempt("initialize", {})["error"]["code"], INVALID_REQUEST)
        self.request("shutdown", None)
        self.assertEqual(self.attempt("workspace/symbol", {"query": ""})["error"]["code"], INVALID_REQUEST)
        self.start()
        self.assertEqual(self.attempt("shutdown", None)["error"]["code"], NOT_INITIALIZED)
        self.initialize({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}})
        self.assertEqual(self.receive()["method"], "client/registerCapability")
        self.send_body(b'{"jsonrpc": "2.0", "id": "watch", "result": null}')
        for data in [b"", b"Content-Length: 9\r\n\r\n{", b'Content-Length: 17\r\n\r\n{"method":"exit"}']:
            self.assertEqual(subprocess.run([UMBER, "lsp"], input=data, timeout=300).returncode, 1)

    def test_positions_count_utf16_units(self) -> None:
        for start in ["/* é€😀 */ ", "\ufeff", "\ufeff/* 😀 */ ", "// 😀\r\n\r\n/* 😀 */", "//\r\r/**/"]:
            with self.subTest(start):
                found = self.ask("definition", start + "const GRÖSSE: u32 = 1; const B: u32 = GRÖSS‸E + wrong;")
                self.assertIn("const «GRÖSSE»: u32", self.places(found)[0])
                self.assertIn("+ «wrong»;", self.shown(self.uri("main.umb"), self.diagnostics()[0]["range"]))

    def test_half_a_surrogate_pair_takes_one_unit(self) -> None:
        found = self.ask("hover", "/* \ud83d \\ud83d */ const ‸A: u32 = 1;")
        self.assertEqual(found["range"]["start"]["character"], 21)

    def test_files_on_disk_may_be_in_any_encoding(self) -> None:
        for encoding in ("utf-8-sig", "utf-16", "latin-1"):
            (self.folder / "other.umb").write_bytes("/* é */ pub const A: u32 = 1;\r\n".encode(encoding))
            found = self.ask("definition", "mod other; const B: u32 = other::‸A;")
            self.assertEqual(found[0]["range"]["start"], {"line": 0, "character": 18})

    def test_random_edits_keep_the_text_in_step(self) -> None:
        chance = random.Random(1)
        pieces = ["\n", "\r\n", " ", "/*é*/", "/*😀😀*/", "struct S;", "enum Énorme {}"]
        parts: list[str] = []
        self.open("")
        for version in range(60):
            changes = []
            for _ in range(chance.randint(1, 3)):
                start = chance.randint(0, len(parts))
                end = min(len(parts), start + chance.randint(0, 2))
                span = {"start": position_after("".join(parts[:start])), "end": position_after("".join(parts[:end]))}
                parts[start:end] = inserted = chance.choices(pieces, k=chance.randint(0, 3))
                changes.append({"range": span, "text": "".join(inserted)})
            document = {"uri": self.uri("main.umb"), "version": version}
            self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})
            symbols = self.request("textDocument/documentSymbol", {"textDocument": document})
            self.assertEqual([symbol["range"]["start"] for symbol in symbols],
                             [position_after("".join(parts[:at])) for at, part in enumerate(parts) if part[0] in "se"])

    def test_the_editor_s_spelling_of_a_uri_is_kept(self) -> None:
        self.write("real/other.umb", "pub const A: u32 = wrong;")
        (self.folder / "link").symlink_to("real")
        spelt = self.uri("link/main.umb").replace("%C3%A9", "%c3%a9").replace("main", "%6Dain")
        found = self.ask("definition", "mod other; const B: u32 = other::‸A + missing;", spelt)
        self.assertEqual(found[0]["uri"], self.uri("link/other.umb"))
        self.assertEqual(set(self.published), {spelt, self.uri("link/other.umb")})

    def test_a_document_need_not_be_a_file(self) -> None:
        found = self.ask("definition", "const A: u32 = 1; const B: f32 = ‸A;", "untitled:Untitled-1")
        self.assertEqual(found[0]["uri"], "untitled:Untitled-1")
        self.assertEqual([one["code"] for one in self.diagnostics("untitled:Untitled-1")], ["E0308"])


if __name__ == "__main__":
    unittest.main()
