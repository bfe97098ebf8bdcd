import doctest
import re

import pytest
from support import ROOT


def test_api_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs" / "api.md").read_text("utf-8").replace("```\n", "\n")
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, "api", None, 0)
    )
    assert result.attempted > 10 and not result.failed


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", ROOT / "data/README.md", *ROOT.glob("docs/*.md")]
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_imports_run_one_way():
    for path in [*ROOT.glob("helpers/algorithms/*.py"), *ROOT.glob("helpers/textbook/*.py")]:
        imported = re.findall(r"(?:from|import) (helpers\S*)", path.read_text("utf-8"))
        assert all(name.startswith(f"helpers.{path.parent.name}.") for name in imported), path
