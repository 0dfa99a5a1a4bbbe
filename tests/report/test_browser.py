"""The report in headless Chromium, which .ci/install-browser installs."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest
from nightrounds.jobs.report.page import render

pytestmark = pytest.mark.services

# The report may run no script, so a page around it does the measuring.
FRAME = """<!doctype html><meta charset="utf-8"><pre></pre>
<script>
function measure(frame) {
  const view = frame.contentWindow, page = view.document, all = selector => [...page.querySelectorAll(selector)];
  const glyphs = [..."头痛"].map(letter => {
    const canvas = document.createElement("canvas"), pen = canvas.getContext("2d");
    pen.font = "32px " + view.getComputedStyle(all("blockquote")[0]).fontFamily;
    pen.fillText(letter, 0, 40);
    return canvas.toDataURL();
  });
  return {
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    requests: view.performance.getEntriesByType("resource").length,
    foreign: all("script, img").length,
    marked: all("blockquote mark").map(mark => mark.textContent),
    glyphs: new Set(glyphs).size,
    curves: all("figure > svg polyline").filter(line => line.getBoundingClientRect().height > 20).length,
  };
}
onload = () => document.querySelector("pre").textContent =
  JSON.stringify([...document.querySelectorAll("iframe")].map(measure));
</script>
<iframe src="report.html" width="360"></iframe><iframe src="report.html" width="1280"></iframe>"""
FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--allow-file-access-from-files"),
    *["--no-sandbox"] * (os.geteuid() == 0),
)


@pytest.fixture
def chromium(contents, tmp_path):
    program = shutil.which("chromium")
    assert program, "Run .ci/install-browser."
    (tmp_path / "report.html").write_bytes(render(contents))
    (tmp_path / "frame.html").write_text(FRAME, encoding="utf-8")

    def run(flag, page):
        command = [program, *FLAGS, f"--user-data-dir={tmp_path / 'profile'}", flag, (tmp_path / page).as_uri()]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=180).stdout

    return run


def test_it_fits_a_phone_and_a_desk_and_asks_for_nothing(chromium):
    phone, desk = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", chromium("--dump-dom", "frame.html"))[1]))
    expected = {"overflow": 0, "requests": 0, "foreign": 0, "marked": ["头痛", "Vomited", "xxx"], "glyphs": 2}
    assert phone == desk == expected | {"curves": 2 * (1 + 6)}


def test_it_prints_on_a_few_pages(chromium, tmp_path):
    chromium(f"--print-to-pdf={tmp_path / 'report.pdf'}", "report.html")
    assert 3 <= len(re.findall(rb"/Type /Page\b", (tmp_path / "report.pdf").read_bytes())) <= 10
