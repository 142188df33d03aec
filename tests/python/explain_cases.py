"""The whole programs in tests/explain/cases, and what `ferry explain` must say of them.

Each takes `bad` or `good`, prints `loop_ms=`, and marks the line at fault with GUILTY, or with ALSO
if another is as fair. A healthy one takes only `good`. A case's runs are saved in one archive,
with the program as it was then, since the runs name its lines.
"""

import csv
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDER = Path(os.environ.get("FERRY_CASES", ROOT / "tests/explain/cases"))
IDLE_FINDINGS = {"gpu-starved", "launch-bound"}


@dataclass(frozen=True)
class Case:
    file: Path
    must_show: str  # "-" for a healthy program

    @property
    def modes(self):
        return ["good"] if self.must_show == "-" else ["bad", "good"]

    @property
    def has_estimate(self):
        return self.must_show not in ("-", "copy-waits-for-kernel")

    @property
    def archive(self):
        return FOLDER / "runs" / f"{self.file.stem}.tar.xz"


def cases():
    """Those that the command line names, or else all."""
    with (FOLDER / "cases.tsv").open() as table:
        rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        found = [Case(FOLDER / row["file"], row["must_show"]) for row in rows]
    return [each for each in found if not sys.argv[1:] or each.file.stem in sys.argv[1:]]


def loop_ms(folder, mode):
    printed = (folder / f"{mode}.txt").read_text()
    found = re.search(r"loop_ms=(\S+)", printed)
    assert found, f"{folder.name} did not finish: {printed}"
    return float(found[1])


def advice_in(report):
    return [each for each in report["findings"] if not each["information"]]


def check_line(case, folder, finding):
    lines = (folder / case.file.name).read_text().splitlines()
    site = (finding["sites"] or [{"file": None, "line": None}])[0]
    assert Path(site["file"] or "").name == case.file.name, f"the first site is {site}"
    statement = ""  # it may run on, with the mark at its end
    for line in lines[site["line"] - 1 :]:
        statement += line
        if statement.count("(") <= statement.count(")"):
            break
    assert re.search("GUILTY|ALSO", statement), f"line {site['line']} is blamed"


def check_runs(case, folder):
    """`folder` has the program, MODE.trace, and MODE.txt with its output. Returns the figures."""
    reports = {}
    for mode in case.modes:
        words = [
            os.environ["FERRY_PROGRAM"],
            "explain",
            "--json",
            "--load",
            folder / f"{mode}.trace",
        ]
        report = reports[mode] = json.loads(subprocess.check_output(words))
        printed = (folder / f"{mode}.txt").read_text()
        assert report["exit_status"] == 0, printed
        assert not report["partial"], report["partial_reasons"]

    if case.must_show == "-":
        loop = reports["good"]["loop"]
        is_idle = loop["split_ms"]["kernels"] + loop["split_ms"]["copies"] < 0.75 * loop["step_ms"]
        advised = {each["id"] for each in advice_in(reports["good"])}
        assert advised <= (IDLE_FINDINGS if is_idle else set()), f"the advice is {advised}"
        return f"advice: {sorted(advised)}"

    if case.must_show == "copy-waits-for-kernel":
        assert not advice_in(reports["bad"]), "there is advice, though nothing can get faster"
        found = [each for each in reports["bad"]["findings"] if each["id"] == case.must_show]
        assert found, "it is not reported"
        assert case.must_show not in [each["id"] for each in reports["good"]["findings"]]
        check_line(case, folder, found[0])
        return "information"

    advised = advice_in(reports["bad"])
    assert advised and advised[0]["id"] == case.must_show, [each["id"] for each in advised]
    check_line(case, folder, advised[0])
    estimate, gain = advised[0]["saving_ms"], loop_ms(folder, "bad") - loop_ms(folder, "good")
    figures = f"estimated {estimate:.0f} ms, gained {gain:.0f} ms"
    assert gain / 2 <= estimate <= 2 * gain, figures
    kept = [each["id"] for each in advice_in(reports["good"])]
    assert case.must_show not in kept, "the twin keeps the finding"
    return figures


def check_all(folder_of):
    """Prints a line for each case, and returns those that pass."""
    passed = []
    for case in cases():
        try:
            print("ok    ", case.file.name, check_runs(case, folder_of(case)), flush=True)
            passed.append(case)
        except AssertionError as failure:
            print("FAILED", case.file.name, f"({case.must_show}):", failure, flush=True)
    return passed
