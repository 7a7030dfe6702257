"""Drives the server from a real client. neovim.lua has the steps."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.host.sandbox import UMBER, main

LIGHTS = """\
pub struct Light {
    /// In watts.
    pub power: f32,
    pub color: vec3,
}

pub fn lamp(power: f32) -> Light {
    Light { power, color: vec3(1.0) }
}
"""
MAIN = """\
mod lights;

#[fragment]
fn shade(sun: Uniform<lights::Light>) -> vec4 {
    let lamp = lights::lamp(2.0);
    /* é😀 */ let total = sun.power + lamp.powr;
    vec4(normalize(sun.color) * total, 1.0)
}
"""


class NeovimTest(unittest.TestCase):
    def test_an_editing_session(self) -> None:
        with tempfile.TemporaryDirectory(prefix="umber-test-") as root:
            folder = Path(root).resolve() / "my shaders"
            folder.mkdir()
            (folder / "lights.umb").write_text(LIGHTS)
            (folder / "main.umb").write_text(MAIN)
            homes = {f"XDG_{kind}_HOME": f"{root}/{kind}" for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
            done = subprocess.run(
                ["nvim", "--headless", "--clean", "-n", "-S", str(Path(__file__).with_name("neovim.lua")), "main.umb"],
                cwd=folder, env={**os.environ, **homes, "UMBER": UMBER, "UMBER_CACHE_DIR": f"{root}/umber"},
                stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
            self.assertEqual((folder / "main.umb").read_text(), MAIN.replace("powr", "watts").replace("power", "watts"))
            self.assertEqual((folder / "lights.umb").read_text(),
                             LIGHTS.replace("pub power", "pub watts").replace("{ power,", "{ watts: power,"))
            subprocess.run([UMBER, "check", "-Werror", "main.umb"], cwd=folder, check=True)


if __name__ == "__main__":
    main("nvim")
