"""Executes the notebook's cells, as two runtimes that share a folder would."""

import copy
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from needs import needs

needs(modules=["nbclient", "ipykernel"], programs=["git"])

import nbformat  # noqa: E402
from nbclient import NotebookClient  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]


def shown(cell):
    return "".join(
        output.get("text", "") + "".join(output.get("data", {}).values()) for output in cell.outputs
    )


class Notebook(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(suffix=" é")
        self.addCleanup(folder.cleanup)
        self.work = Path(folder.name)
        self.notebook = nbformat.read(ROOT / "notebook/ferry.ipynb", as_version=4)
        nbformat.validate(self.notebook)
        self.setup = self.notebook.cells[1]
        self.setup.source = self.setup.source.replace('WORK = ""', f"WORK = {folder.name!r}")

    def execute(self, cells):
        notebook = copy.deepcopy(self.notebook)
        notebook.cells = copy.deepcopy(cells)
        where = {"metadata": {"path": str(ROOT / "notebook")}}
        return NotebookClient(notebook, timeout=900, resources=where).execute().cells

    def test_each_lesson_gives_a_verdict_and_a_timeline(self):
        # One lesson is compiled here. That every starter compiles is held by the toolkit's tests.
        cells = list(self.notebook.cells)
        first = next(at for at, cell in enumerate(cells) if cell.source.startswith("%%ferry"))
        cells.insert(first + 1, nbformat.v4.new_code_cell("%env FERRY_NVCC=/no/nvcc"))
        cells = self.execute(cells)
        answers = [cell for cell in cells if cell.source.startswith("%%ferry")]
        self.assertEqual(len(answers), len(list(ROOT.glob("lessons/*/lesson.yaml"))))
        for cell in answers:
            self.assertRegex(shown(cell), "^(fail|needs-gpu): ")
            self.assertIn("Pitfall: ", shown(cell))
        for cell in (cell for cell in cells if cell.source.startswith("course.read")):
            self.assertIn("data:image/svg+xml", shown(cell))
            self.assertNotIn("You edit `work/", shown(cell))

    def test_a_drill_is_written_checked_and_hinted(self):
        code = nbformat.v4.new_code_cell
        script = """
shell = get_ipython()
offered = []
shell.set_next_input = offered.append
course.drill(seed="0", faults=4)
name = offered[0].split()[1]
shell.run_cell(offered[0] + "// my edit")
course.hint(name)
"""
        said = shown(self.execute([self.setup, code(script)])[1])
        self.assertIn("A colleague writes", said)
        self.assertRegex(said, "(fail|needs-gpu): ")
        self.assertNotIn("does not compile", said)
        self.assertIn("The number of faults is 4", said)
        self.assertIn("// my edit", next(self.work.glob("drill_*.cu")).read_text())

    def test_a_new_runtime_loses_no_work(self):
        answer = self.work / "01_unsynchronized_timing.cu"
        fresh = next(cell for cell in self.notebook.cells if cell.source.startswith("%%ferry 1"))
        code = nbformat.v4.new_code_cell
        first = self.execute([self.setup, code("%%ferry 1\nfirst try"), code("course.hint(1)")])
        self.assertIn("does not compile", shown(first[1]))
        self.assertIn("Hint 1/3", shown(first[2]))

        second = self.execute([self.setup, fresh, code("course.solution(1)")])
        self.assertIn("your saved answer", shown(second[1]))
        self.assertIn("Near misses", shown(second[2]))
        self.assertEqual(answer.read_text().strip(), "first try")

        self.execute([self.setup, code("%%ferry 1\nsecond try")])
        self.assertEqual(answer.read_text().strip(), "second try")
        backups = [file.read_text().strip() for file in self.work.glob("backups/*.cu")]
        self.assertEqual(backups, ["first try"])


class OnColab(unittest.TestCase):
    """The set-up cell alone, with stand-ins for Colab and for a course that sets up at once."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name)
        self.course = self.home / "cloud/MyDrive/hw2"
        (self.course / "notebook").mkdir(parents=True)
        (self.course / "ferry").write_text("#!/bin/sh\n")  # a Drive keeps no permissions
        (self.course / "notebook/ferry_notebook.py").write_text(
            "import subprocess\n"
            "def open_course(work):\n"
            "    subprocess.run([__file__.replace('notebook/ferry_notebook.py', 'ferry')])\n"
            "    print('opened', __file__)\n"
        )

    def set_up(self, course="", typed=""):
        cell = nbformat.read(ROOT / "notebook/ferry.ipynb", as_version=4).cells[1].source
        cell = cell.replace('COURSE = ""', f"COURSE = {course!r}")
        colab = (
            "import os, sys, types\n"
            "drive = types.SimpleNamespace(mount=lambda place: os.symlink('cloud', place))\n"
            "sys.modules.update({'google.colab': drive, 'google.colab.drive': drive})\n"
        )
        script = colab + cell.replace("/content/drive", str(self.home / "drive"))
        words = [sys.executable, "-c", script]
        return subprocess.run(words, cwd=self.home, input=typed, text=True, capture_output=True)

    def assert_opens(self, run):
        self.assertIn("ferry-course/notebook/ferry_notebook.py", run.stdout, run.stderr)

    def test_a_course_in_the_drive_is_found_with_nothing_typed(self):
        self.assert_opens(self.set_up())

    def test_an_archive_in_the_drive_can_be_named(self):
        shutil.make_archive(self.course, "zip", self.course.parent, "hw2")
        shutil.rmtree(self.course)
        self.assert_opens(self.set_up("hw2.zip"))

    def test_the_address_is_asked_for_where_there_is_no_course(self):
        repository = self.course.rename(self.home / "elsewhere")
        git = ["git", "-C", repository, "-c", "user.name=A", "-c", "user.email=a@example.org"]
        for words in [["init", "-q"], ["add", "-A"], ["commit", "-qm", "course"]]:
            subprocess.run([*git, *words], check=True)
        self.assertIn("There is no course at", self.set_up(typed="nowhere\n").stderr)
        (self.home / "drive").unlink()
        self.assert_opens(self.set_up(typed=f"file://{repository}\n"))


if __name__ == "__main__":
    unittest.main()
