"""docs/examples/hot_reload, under the validation layers, while its shader is edited."""
import os
import signal
import subprocess

from tests.host.sandbox import main
from tests.package.installation import ROOT, Installation, edit

PIXELS = 256 * 256


class HotReload(Installation):
    def setUp(self) -> None:
        super().setUp()
        self.project = self.build(ROOT / "docs/examples/hot_reload", "-GNinja")
        self.program = subprocess.Popen(
            ["timeout", "300", "build/hot_reload", "paint.umb", "frame.ppm"], cwd=self.project, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            env=os.environ | {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"})
        self.enterContext(self.program)
        self.addCleanup(self.program.terminate)

    def wait_for(self, outcome: str) -> str:
        """Reads up to the line that ends a reload, and gives all that was printed."""
        assert self.program.stdout is not None
        log = ""
        while not (line := self.program.stdout.readline()).startswith(("loaded", "kept")):
            self.assertTrue(line, f"the program ended\n{log}")
            log += line
        self.assertIn(outcome, line, log)
        self.assertNotIn("Validation", log)
        return log

    def greens(self) -> set[int]:
        """The other channels move with time."""
        return set((self.project / "frame.ppm").read_bytes()[-3 * PIXELS:][1::3])

    def test_reloads_and_survives_broken_edits(self) -> None:
        shader, palette = self.project / "paint.umb", self.project / "palette.umb"
        self.wait_for("loaded")
        self.assertEqual(self.greens(), {102})

        edit(palette, "0.4", "0.8")
        self.wait_for("loaded")
        self.assertEqual(self.greens(), {204})

        (self.project / "frame.ppm").unlink()
        edit(palette, "0.8", "brightness")
        self.assertIn("palette.umb:2:13", self.wait_for("kept the old shader: this one has errors"))
        self.assertEqual(self.greens(), {204})

        edit(palette, "brightness", "shade::GREEN")
        self.wait_for("has errors")
        edit(shader, "mod palette;", "mod palette;\nmod shade;")
        self.wait_for("has errors")
        edit(palette, "shade::", "crate::shade::")
        self.wait_for("has errors")
        # A file that was only looked for is watched too.
        (self.project / "draft").write_text("pub const GREEN: f32 = 0.2;\n")
        (self.project / "draft").rename(self.project / "shade.umb")
        self.wait_for("loaded")
        self.assertEqual(self.greens(), {51})

        edit(shader, "size: uvec2,\n    time: f32", "time: f32,\n    size: uvec2")
        self.wait_for("kept the old shader: this one has another interface")
        self.assertEqual(self.greens(), {51})

        self.program.send_signal(signal.SIGINT)
        self.assertEqual(self.program.communicate()[0], "")
        self.assertEqual(self.program.returncode, 0)


if __name__ == "__main__":
    main("ninja")
