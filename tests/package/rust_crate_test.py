"""docs/examples/rust_crate, with the installed command on the PATH."""
import os

from tests.host.sandbox import main
from tests.package.installation import ROOT, Installation, call, edit


class RustCrate(Installation):
    def test_shares_a_file_with_its_shader(self) -> None:
        crate = self.copy(ROOT / "docs/examples/rust_crate")

        def run(fails: bool = False) -> str:
            path = f"{self.prefix}/bin:{os.environ['PATH']}"
            return call("cargo", "run", "--offline", cwd=crate, fails=fails, PATH=path, UMBER="umber")

        first = run()
        self.assertIn("agree on 1024 heights, up to 1.677", first)
        self.assertNotIn("warning", first)
        self.assertNotIn("Compiling", run())

        # They would disagree if either side kept the old code.
        edit(crate / "shaders/terrain.umb", "OCTAVES: u32 = 4", "OCTAVES: u32 = 2")
        self.assertRegex(run(), r"agree on 1024 heights, up to (?!1.677)")

        edit(crate / "shaders/main.umb", "at.y, patch.seed", "at.y, patch.seed + 1")
        self.assertIn("the GPU gives", run(fails=True))
        edit(crate / "shaders/main.umb", "patch.spacing", "patch.spaceing")
        self.assertIn("shaders/main.umb:13:", run(fails=True))


if __name__ == "__main__":
    main("cargo")
