"""The set-up that docs/editors.md gives, in the Neovim on the PATH."""
import json
import os
from pathlib import Path

from tests.host.sandbox import UMBER, Sandbox, main

PLUGIN = Path(__file__).resolve().parents[2] / "tools/editors/neovim"
SOURCE = """/// Words.
#[compute([8][0])] fn k(v: &[vec3]) { shared tile: [f32; 4]; let shared = 1.5e-3 * PI; /* a /* b */ c */ missing!(); }
"""
SCRIPT = """
local groups = {}
local texts = { "Words", "compute", "fn k", "vec3", "shared tile", "shared =", "e-3", "PI", "c \\\\*", "missing" }
for _, text in ipairs(texts) do
  local place = vim.fn.searchpos(text, "cnw")
  table.insert(groups, vim.fn.synIDattr(vim.fn.synID(place[1], place[2], 1), "name"))
end
local first = vim.api.nvim_get_current_buf()
vim.cmd("split game/other.umb")
vim.wait(60000, function() return #vim.diagnostic.get(first) > 0 end)
local roots = vim.tbl_map(function(client) return client.config.root_dir end,
  (vim.lsp.get_clients or vim.lsp.get_active_clients)())
local lines = vim.tbl_map(function(diagnostic) return diagnostic.lnum end, vim.diagnostic.get(first))
vim.fn.writefile({ vim.fn.json_encode({ vim.bo.filetype, groups, roots, lines[1] }) }, "found.json")
"""


class Neovim(Sandbox):
    def test_file_type_highlighting_and_one_server_for_a_package(self) -> None:
        game = self.folder / "game"
        (game / "src").mkdir(parents=True)
        (game / "umber.toml").write_text('[package]\nname = "game"\n')
        (game / "src/main.umb").write_text(SOURCE)
        (self.folder / "init.lua").write_text(f"vim.opt.runtimepath:append({json.dumps(str(PLUGIN))})\n")
        (self.folder / "script.lua").write_text(SCRIPT)
        self.call("env", f"PATH={Path(UMBER).parent}:{os.environ['PATH']}", f"HOME={self.folder}", "nvim", "--headless",
                  "-n", "-i", "NONE", "-u", "init.lua", "game/src/main.umb", "-c", "luafile script.lua", "-c", "qall!",
                  may_warn=True)
        groups = ["DocComment", "Attribute", "Keyword", "Type", "Keyword", "", "Number", "Constant",
                  "BlockComment", "Macro"]
        self.assertEqual(json.loads((self.folder / "found.json").read_text()),
                         ["umber", [group and "umber" + group for group in groups], [str(game.resolve())], 1])


if __name__ == "__main__":
    main("nvim")
