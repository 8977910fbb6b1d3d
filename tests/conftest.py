import os
import shutil
import subprocess

import pytest


@pytest.fixture
def pdflatex(tmp_path):
    """Compiles LaTeX once, into `tmp_path / "document.pdf"`, and returns the log. An error fails the test."""
    if shutil.which("pdflatex") is None:
        pytest.skip("pdflatex is not installed")

    def run(tex):
        (tmp_path / "document.tex").write_bytes(tex)
        command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "document.tex"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120, check=False)
        log = (tmp_path / "document.log").read_text(encoding="utf-8", errors="replace")
        if result.returncode != 0:
            pytest.fail(f"pdflatex failed:\n{log[-2000:]}", pytrace=False)
        return log

    return run


def forbid_skip_in_ci(report):
    """CI installs all that the tests need, so a skip there means that something went untested."""
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"no test may skip in CI. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return forbid_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return forbid_skip_in_ci((yield))
