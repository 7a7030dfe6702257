"""A project that builds Umber itself, from a git URL."""
import os
import shutil

from tests.host.sandbox import main
from tests.package.install_test import C_OUTPUT
from tests.package.installation import PROJECTS, ROOT, Scratch, call


class FetchContent(Scratch):
    def test_builds_and_runs(self) -> None:
        # A commit of the files as they are now, which need not be in git at all.
        origin = self.folder / "origin"
        shutil.copytree(ROOT, origin, ignore=lambda folder, names: [
            name for name in names if folder == str(ROOT) and name.startswith(("build", "."))])
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        for step in (["init", "--initial-branch=main"], ["add", "."], ["commit", "--message=Umber"]):
            call(*git, *step, cwd=origin)

        self.copy(PROJECTS / "c")
        project = self.copy(PROJECTS / "fetch")
        build = project / "build"
        call("cmake", "-S", project, "-B", build, "-GNinja", f"-DUMBER_URL={origin.as_uri()}")
        call("cmake", "--build", build, "--parallel", str(os.cpu_count()))
        self.assertEqual(call(build / "c/outside_c"), C_OUTPUT)

        self.assertIn("Total Tests: 0", call("ctest", "--test-dir", build, "--show-only"))
        call("cmake", "--install", build, "--prefix", self.folder / "prefix")
        self.assertFalse((self.folder / "prefix").exists())


if __name__ == "__main__":
    main("git", "ninja")
