"""The manual's links, its index, and the code that it quotes from the repository."""
import re
import unittest
from pathlib import Path

from tests.manual.pages import DOCS, FENCED, ROOT, blocks_of

PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


def links_of(page: Path) -> list[str]:
    prose = re.sub(r"(`+).+?\1", "", FENCED.sub("", page.read_text()))
    links = re.findall(r"\]\(([^)\s]+)\)", prose) + re.findall(r'(?:src|href)="([^"]+)"', prose)
    return [link for link in links if "://" not in link]


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(page: Path, link: str) -> bool:
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


def is_quoted(excerpt: str, source: str) -> bool:
    """Layout does not count, and a line `// ...` stands for what is left out."""
    parts = [re.escape(re.sub(r"\s", "", part)) for part in excerpt.split("// ...\n")]
    return re.search(".*".join(parts), re.sub(r"\s", "", source)) is not None


class Manual(unittest.TestCase):
    maxDiff = None

    def test_every_link_leads_somewhere(self) -> None:
        links = [(page, link) for page in PAGES for link in links_of(page)]
        self.assertGreater(len(links), 400)
        self.assertEqual([f"{page.name}: {link}" for page, link in links if not leads_somewhere(page, link)], [])
        for broken in ("nowhere.md", "language.md#nowhere", "#nowhere"):
            self.assertFalse(leads_somewhere(DOCS / "README.md", broken))

    def test_the_index_has_every_page(self) -> None:
        pages = {str(page.relative_to(DOCS)) for page in PAGES[1:] if page.parent.name != "errors"}
        self.assertEqual(pages - set(links_of(DOCS / "README.md")), {"README.md"})

    def test_quoted_code_is_still_there(self) -> None:
        quotes = [(page.parent / block.quoted_from, block.text)
                  for page in PAGES for block in blocks_of(page.read_text()) if block.quoted_from]
        self.assertGreater(len(quotes), 10)
        self.assertEqual([text for path, text in quotes if not is_quoted(text, path.read_text())], [])
        self.assertFalse(is_quoted("b\n// ...\na\n", "a b"))

    def test_the_readme_shows_the_shader_of_its_picture(self) -> None:
        readme = (ROOT / "README.md").read_text()
        self.assertIn('src="docs/examples/julia.png"', readme)
        self.assertEqual(blocks_of(readme)[0].text, (DOCS / "examples/julia.umb").read_text())


if __name__ == "__main__":
    unittest.main()
