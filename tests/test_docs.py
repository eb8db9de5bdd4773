"""The Python examples in the manual run, and its links lead somewhere.

A page's ```python and ```pycon blocks share one namespace, and run in order on CPython and on the
unix port. The line before a block may restrict it:

    <!-- example: cpython -->
    <!-- example: micropython -->
    <!-- example: skip, and why -->      it is only compiled
"""

import doctest
import re
import textwrap
from urllib.parse import unquote

import pytest

from harness import ROOT, RUNTIMES
from harness.processes import ProcessRuntime

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
FENCE = re.compile(
    r"^(?: *<!-- example: (?P<where>[^,> ]*)[^>]*-->\n+)?"
    r"(?P<indent> *)```(?P<language>\w*)\n(?P<body>.*?)^(?P=indent)```$",
    re.MULTILINE | re.DOTALL,
)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
both_pythons = pytest.mark.runtimes("cpython", "unix")


def examples(page):
    """Each statement of a pycon block, and each python block whole, with its `mode` and `where`."""
    text = page.read_text()
    for block in FENCE.finditer(text):
        body = textwrap.dedent(block["body"])
        if block["language"] == "pycon":
            found, mode = doctest.DocTestParser().get_examples(body), "single"
        elif block["language"] in ("python", "py"):
            found, mode = [doctest.Example(body, "...")], "exec"
        else:
            continue
        assert block["where"] in (None, "cpython", "micropython", "skip"), block["where"]
        for example in found:
            example.lineno += text.count("\n", 0, block.start("body")) + 1
            example.mode, example.where = mode, block["where"]
            yield example


def run_examples(sources):
    """Runs on the runtime. Ends each example's output with its exception, between marks."""
    namespace = {"__name__": "__main__"}
    for source, mode in sources:
        raised = ""
        try:
            exec(compile(source, "<example>", mode), namespace)
        except Exception as error:
            raised = f"{type(error).__name__}: {error}"
        print(f"@@raised {raised}@@end")


def wrong_examples(page, runtime, directory, capsys):
    here = "micropython" if runtime.is_micropython else "cpython"
    chosen = [example for example in examples(page) if example.where in (None, here)]
    # One of its own, since an example may write files.
    ProcessRuntime(RUNTIMES[runtime.name], directory).call(
        run_examples, [(example.source, example.mode) for example in chosen]
    )
    outcomes = re.findall(r"(.*?)@@raised (.*?)@@end\n", capsys.readouterr().out, re.DOTALL)
    wrong = []
    for example, (printed, raised) in zip(chosen, outcomes, strict=True):
        want, got = example.want, printed
        if example.exc_msg or raised:
            want, got = re.sub(r"^(\w+\.)+", "", example.exc_msg or ""), raised + "\n"
        elif example.mode == "exec":
            continue
        if not doctest.OutputChecker().check_output(want, got, doctest.ELLIPSIS) or (
            bool(raised) != bool(example.exc_msg)
        ):
            wrong.append(f"{page.name}:{example.lineno}: expected {want!r}, got {got!r}")
    return wrong


def prose(page):
    return FENCE.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)", re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (
            anchor and target.suffix == ".md" and anchor not in anchors(target)
        ):
            broken.append(link)
    return broken


@both_pythons
@every_page
def test_examples_give_what_the_page_shows(runtime, page, tmp_path, capsys):
    assert wrong_examples(page, runtime, tmp_path, capsys) == []


@every_page
def test_examples_that_cannot_run_here_still_compile(page):
    for example in examples(page):
        compile(example.source, f"{page.name}:{example.lineno}", example.mode)


@every_page
def test_relative_links_and_their_anchors_exist(page):
    assert broken_links(page) == []


@both_pythons
def test_wrong_example_is_reported_with_its_line(runtime, tmp_path, capsys):
    lines = [
        *("```python", "x = 2", "```"),
        *("```pycon", ">>> x", "2", ">>> x + 1", "4", ">>> 1 // 0", "..."),
        *(">>> x", "Traceback (most recent call last):", "ValueError: ...", "```"),
        *("<!-- example: skip, needs hardware -->", "```python", "import no_such_module", "```"),
        *("```python", "import no_such_module", "```"),
    ]
    page = tmp_path / "page.md"
    page.write_text("\n".join(lines))
    reports = wrong_examples(page, runtime, tmp_path, capsys)
    assert [report.split(":")[1] for report in reports] == ["7", "9", "11", "20"]


def test_broken_link_is_reported(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `title`\n[a](#a-title) [b](page.md#other) [c](gone.md) [d](https://x/y)")
    assert broken_links(page) == ["page.md#other", "gone.md"]
