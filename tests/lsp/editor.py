"""An editor for tests: a fresh folder, and `umber lsp` at the end of two pipes."""
import json
import os
import re
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from tests.host.sandbox import UMBER

# Marks the cursor in a text.
CURSOR = "‸"
PATIENCE_SECONDS = 900
ABILITIES = {
    "workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["rename"]}},
    "textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}},
}


def position_after(text: str) -> dict[str, int]:
    lines = re.split(r"\r\n|\r|\n", text)
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le", "surrogatepass")) // 2}


def offset_of(text: str, position: dict[str, int]) -> int:
    start = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text))][position["line"]]
    return start + len(text[start:].encode("utf-16-le")[:2 * position["character"]].decode("utf-16-le"))


def edited(text: str, edits: list[Any]) -> str:
    places = [(offset_of(text, edit["range"]["start"]), offset_of(text, edit["range"]["end"]), edit["newText"])
              for edit in edits]
    for start, end, replacement in sorted(places, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def path_of(uri: str) -> Path:
    return Path(unquote(urlparse(uri).path))


class Editor(unittest.TestCase):
    """Each test gets a server. It must end cleanly, and log nothing that the test has not taken."""
    maxDiff = None

    def setUp(self) -> None:
        root = tempfile.TemporaryDirectory(prefix="umber-test-")
        self.addCleanup(root.cleanup)
        self.folder = Path(root.name).resolve() / "my shaders é%"
        self.folder.mkdir()
        self.cache = self.folder.parent / "cache"
        self.start()
        self.initialize()

    def tearDown(self) -> None:
        self.stop()

    def start(self, *flags: str, command: str = UMBER) -> None:
        self.server = subprocess.Popen([command, "lsp", "--stdio", *flags], stdin=subprocess.PIPE, cwd=self.folder,
                                       stdout=subprocess.PIPE, env={**os.environ, "UMBER_CACHE_DIR": str(self.cache)})
        watchdog = threading.Timer(PATIENCE_SECONDS, self.server.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        self.addCleanup(self.server.communicate)
        self.addCleanup(self.server.kill)
        self.texts: dict[str, str] = {}
        self.published: dict[str, Any] = {}
        self.logged: list[str] = []
        self.count = 0

    def initialize(self, abilities: Any = ABILITIES) -> None:
        self.offered = self.request("initialize", {"rootUri": self.folder.as_uri(), "capabilities": abilities})
        self.notify("initialized", {})

    def stop(self) -> None:
        self.assertIsNone(self.request("shutdown", None))
        self.notify("exit", None)
        self.assertEqual(self.server.wait(), 0)
        self.assertEqual(self.logged, [])

    # Messages.

    def send_bytes(self, data: bytes) -> None:
        assert self.server.stdin is not None
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def send_body(self, body: bytes) -> None:
        self.send_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method: str, params: Any) -> None:
        self.send_body(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def receive(self) -> Any:
        assert self.server.stdout is not None
        header = self.server.stdout.readline() + self.server.stdout.readline()
        self.assertRegex(header, rb"^Content-Length: \d+\r\n\r\n$", "the server has died")
        message = json.loads(self.server.stdout.read(int(header.split()[1])))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]["diagnostics"]
        if message.get("method") in ("window/logMessage", "window/showMessage"):
            self.logged.append(message["params"]["message"])
        return message

    def reply(self) -> Any:
        while "method" in (message := self.receive()):
            pass
        return message

    def attempt(self, method: str, params: Any) -> Any:
        self.count += 1
        self.send_body(json.dumps({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params}).encode())
        reply = self.reply()
        self.assertEqual(reply["id"], self.count)
        return reply

    def request(self, method: str, params: Any) -> Any:
        reply = self.attempt(method, params)
        self.assertNotIn("error", reply, method)
        return reply["result"]

    # Files.

    def uri(self, name: str) -> str:
        return name if ":" in name else (self.folder / name).as_uri()

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode())

    def text_of(self, uri: str) -> str:
        return self.texts[uri] if uri in self.texts else path_of(uri).read_bytes().decode("utf-8-sig")

    def open(self, marked: str, name: str = "main.umb") -> dict[str, Any]:
        """Opens a document, or replaces its text. Gives the parameters of a request about its cursor."""
        uri, text = self.uri(name), marked.replace(CURSOR, "")
        self.count += 1
        document = {"uri": uri, "version": self.count}
        if uri in self.texts:
            self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        else:
            self.notify("textDocument/didOpen", {"textDocument": {**document, "languageId": "umber", "text": text}})
        self.texts[uri] = text
        return {"textDocument": {"uri": uri}, "position": position_after(marked.partition(CURSOR)[0])}

    def close(self, name: str) -> None:
        del self.texts[self.uri(name)]
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(name)}})

    def ask(self, method: str, marked: str, name: str = "main.umb", **more: Any) -> Any:
        return self.request("textDocument/" + method, {**self.open(marked, name), **more})

    def diagnostics(self, name: str = "main.umb") -> list[Any]:
        # They are up to date before any reply.
        self.request("textDocument/documentSymbol", {"textDocument": {"uri": self.uri(name)}})
        return list(self.published.get(self.uri(name), []))

    def shown(self, uri: str, span: Any) -> str:
        """The line of a range, with the range in «»."""
        text = edited(self.text_of(uri), [{"range": {"start": span["start"], "end": span["start"]}, "newText": "«"}])
        end = offset_of(self.text_of(uri), span["end"]) + 1
        return re.split(r"\r\n|\r|\n", text[:end] + "»" + text[end:])[span["start"]["line"]].strip()

    def places(self, locations: list[Any]) -> list[str]:
        return [f"{path_of(one['uri']).name}: {self.shown(one['uri'], one['range'])}" for one in locations]
