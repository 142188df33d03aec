"""What release 0.1.0 stored and offered, held against today's command. FERRY_PROGRAM names it.

stored/ holds files that the release wrote on an H100, and interface.json lists its flags, JSON keys
and headers. standard_headers.txt lists what those included. predictions.json has the choices of its
questions, in the order that it stored them by. answers/ holds those of its solutions that have
since been rewritten, which tests/reliability runs on a GPU. None is ever edited. These tests know
nothing of tools/.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
STORED = HERE / "stored"
INTERFACE = json.loads((HERE / "interface.json").read_text())
GRADE = ["grade", "download", "--out", "grades", "--assignment", "assignment.yaml"]
GRADE += ["--corrections", "corrections.yaml"]


def key_paths(value, path=""):
    """Such as "/results/checks/id", for every key at any depth."""
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, path)}
    if not isinstance(value, dict):
        return set()
    keys = {f"{path}/{key}": inner for key, inner in value.items()}
    return set(keys).union(*(key_paths(inner, key) for key, inner in keys.items()))


def nvcc_words():
    return [os.environ["FERRY_NVCC"], "-std=c++20", f"-I{ROOT}/common/include"]


def stored_json(name):
    return json.loads((STORED / name).read_text())


def results(grades):
    """Each student's score, and for each lesson what the score rests on."""
    kept = ["lesson", "status", "verdict", "score", "max_score", "evidence", "card", "seed", "kept"]
    return {
        student["id"]: (student["score"], [[r.get(k) for k in kept] for r in student["results"]])
        for student in grades["students"]
    }


class WithStoredFiles(unittest.TestCase):
    course = []

    def setUp(self):
        self.home = Path(tempfile.mkdtemp()) / "home"
        self.addCleanup(shutil.rmtree, self.home.parent)
        shutil.copytree(STORED, self.home)

    def ferry(self, *words, status=0, nvcc=False):
        settings = {"CUDA_VISIBLE_DEVICES": "-1"} | ({} if nvcc else {"FERRY_NVCC": "/no/nvcc"})
        run = subprocess.run(
            [os.environ["FERRY_PROGRAM"], *self.course, *words],
            cwd=self.home,
            env=os.environ | settings,
            capture_output=True,
            text=True,
        )
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run.stdout

    def assert_untouched(self, folder):
        files = [file for file in (STORED / folder).rglob("*") if file.is_file()]
        self.assertTrue(files)
        for file in files:
            self.assertEqual((self.home / file.relative_to(STORED)).read_bytes(), file.read_bytes())

    def assert_has_keys(self, document, wanted):
        self.assertEqual(set(wanted) - key_paths(document), set())


class LearnerAndClass(WithStoredFiles):
    def test_the_learners_progress_is_listed(self):
        listed = json.loads(self.ferry("--work", "work", "list", "--json"))
        self.assert_has_keys(listed, key_paths(stored_json("list.json")))
        statuses = {lesson["lesson"]: lesson["status"] for lesson in listed["lessons"]}
        for lesson in stored_json("list.json")["lessons"]:
            self.assertEqual(statuses[lesson["lesson"]], lesson["status"], lesson["lesson"])
        self.assert_untouched("work")

    def test_the_learners_passes_are_shown_with_their_evidence(self):
        self.ferry("--work", "work", "report", "--out", "report.html")
        page = (self.home / "report.html").read_text()
        for lesson in [3, 16]:
            section = page.partition(f'<section id="lesson-{lesson}">')[2].partition("</section>")[
                0
            ]
            self.assertRegex(section, r">passed</span> Your answer[^\n]*live on NVIDIA H100")
            self.assertIn("<svg", section)
        self.assert_untouched("work")

    def test_the_hints_already_seen_are_remembered(self):
        self.assertRegex(self.ferry("--work", "work", "hint", "6"), r"Hint 2\b")

    def test_the_class_keeps_its_results_with_no_gpu(self):
        self.ferry(*GRADE)
        grades = json.loads((self.home / "grades/grades.json").read_text())
        self.assert_has_keys(grades, key_paths(stored_json("grades/grades.json")))
        self.assertEqual(results(grades), results(stored_json("grades/grades.json")))
        self.assert_untouched("grades/results")
        feedback = (self.home / "grades/feedback/student_b.html").read_text()
        self.assertIn("live on NVIDIA H100", feedback)
        self.assertIn("<svg", feedback)


class ChangedLessons(WithStoredFiles):
    """The release's class, in a copy of the course whose lessons have changed since."""

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "lessons", self.home / "course/lessons")
        self.course = ["--course", "course"]
        for main in self.home.glob("course/lessons/*/main.cu"):
            main.write_text(main.read_text() + "int added_after_the_release = 0;\n")
        self.released = results(stored_json("grades/grades.json"))

    def grade(self, *words, status=0):
        self.printed = " ".join(self.ferry(*GRADE, *words, status=status).split())
        return results(json.loads((self.home / "grades/grades.json").read_text()))

    def test_the_results_and_their_evidence_are_still_shown(self):
        for rules in self.home.glob("course/lessons/06_streams/*.yaml"):
            changed, count = re.subn(r"at_least: 0\.\d+", "at_least: 0.55", rules.read_text())
            self.assertGreater(count, 0)
            rules.write_text(changed)
        self.assertEqual(self.grade(), self.released)
        self.assertIn("0.55", (self.home / "grades/grades.json").read_text())
        self.assert_untouched("grades/results")
        feedback = (self.home / "grades/feedback/student_b.html").read_text()
        self.assertIn("live on NVIDIA H100", feedback)
        self.assertIn("<svg", feedback)

    def test_a_learners_pass_outlasts_a_bound_that_it_would_miss(self):
        for rules in self.home.glob("course/lessons/*/lesson.yaml"):
            rules.write_text(rules.read_text().replace("at_most: 1.3\n", "at_most: 0.5\n"))
        LearnerAndClass.test_the_learners_progress_is_listed(self)
        LearnerAndClass.test_the_learners_passes_are_shown_with_their_evidence(self)
        self.assertIn("0.5x is allowed", (self.home / "report.html").read_text())

    def test_a_copy_that_was_cut_short_costs_nobody_a_result(self):
        kept = self.released["student_a"][1][1][-1]
        copy = self.home / "grades" / Path(kept).with_name("answer.cu")
        copy.write_text(copy.read_text()[:300])
        self.assertEqual(self.grade(), self.released)
        self.assert_untouched("grades/results")

    def test_no_score_drops_for_want_of_a_gpu_to_measure_again(self):
        self.assertEqual(self.grade("--remeasure", status=3), self.released)

    def test_the_new_rules_say_whose_scores_change_and_why(self):
        # Without the run under perturbed schedules, the old evidence is enough for the new rules.
        rules = self.home / "course/lessons/03_allocation_cost/lesson.yaml"
        rules.write_text(rules.read_text().replace("orders_work: true", "orders_work: false"))
        (self.home / "assignment.yaml").write_text("lessons: [{lesson: 3, points: 10}]")
        self.assertAlmostEqual(self.grade()["student_b"][0], 10 / 3, places=2)
        totals = {student: result[0] for student, result in self.grade("--new-rules").items()}
        self.assertEqual(totals, {"student_a": 10, "student_b": 0, "student_c": 4})
        why = r"student_b: 3\.33\d* becomes 0\. Lesson 3 .* Passing memory earns no points"
        self.assertRegex(self.printed, why)
        self.assertRegex((self.home / "grades/rules-2.txt").read_text(), why)
        self.assertNotIn("student_a:", self.printed)
        self.assertEqual(self.grade()["student_b"][0], 0, "the class stays under the new rules")

    def test_the_class_keeps_its_rules_while_the_new_ones_need_a_gpu(self):
        lesson = self.home / "course/lessons/06_streams"
        if not (lesson / "rules-1.yaml").exists():
            shutil.copy(lesson / "lesson.yaml", lesson / "rules-1.yaml")
        rules = (lesson / "lesson.yaml").read_text()
        (lesson / "lesson.yaml").write_text(re.sub(r"step: \S+", "step: newer", rules, count=1))
        self.assertEqual(self.grade("--new-rules", status=3), self.released)
        self.assertIn("student_a (lesson 6)", self.printed)
        self.assertRegex(self.printed, r"change: - student_b: Lesson 3 goes from 3\.\d+ to 0\.")
        self.assertEqual(self.grade(), self.released)


class SavedRunAndOwnCourse(WithStoredFiles):
    def test_the_saved_run_is_explained(self):
        explained = json.loads(self.ferry("explain", "--load", "capstone.run", "--json"))
        released = stored_json("capstone.json")
        self.assert_has_keys(explained, key_paths(released))
        for key in ["command", "card", "exit_status", "wall_ms", "range", "partial"]:
            self.assertEqual(explained[key], released[key])
        sites = {finding["id"]: finding["sites"] for finding in explained["findings"]}
        for finding in released["findings"]:
            self.assertEqual(sites.get(finding["id"]), finding["sites"], finding["id"])

    def test_an_authors_course_is_read(self):
        listed = json.loads(self.ferry("--course", "own_course", "list", "--json"))
        self.assertEqual([lesson["lesson"] for lesson in listed["lessons"]], ["01_row_by_row"])


class Compiling(WithStoredFiles):
    """Needs nvcc."""

    def test_an_authors_course_compiles_with_its_own_copy_of_the_harness(self):
        words = ["--course", "own_course", "check", "1", "--solution", "--json"]
        [result] = json.loads(self.ferry(*words, status=3, nvcc=True))["results"]
        self.assertEqual(result["verdict"], "needs-gpu")
        self.assertEqual(result["checks"][0]["message"], "it compiles")

    def test_the_solutions_that_have_since_been_rewritten_compile(self):
        answers = sorted(HERE.glob("answers/*/solution.cu"))
        self.assertTrue(answers)
        for answer in answers:
            words = ["check", answer.parent.name, "--source", answer, "--json"]
            [result] = json.loads(self.ferry(*words, status=3, nvcc=True))["results"]
            self.assertEqual(result["checks"][0]["message"], "it compiles", answer)

    def compile(self, source):
        return subprocess.run([*nvcc_words(), "-c", source, "-o", self.home / "object"]).returncode

    def test_a_program_that_takes_the_addresses_of_functions_compiles(self):
        self.assertEqual(self.compile(HERE / "takes_addresses.cpp"), 0)

    def test_the_standard_headers_that_came_with_the_library_still_do(self):
        released = (HERE / "standard_headers.txt").read_text().split()
        words = [*nvcc_words(), "-M", HERE / "uses_the_library.cu"]
        included = subprocess.run(words, capture_output=True, text=True, check=True).stdout
        self.assertLessEqual(set(released), {Path(each).name for each in included.split()})

    def test_a_program_that_uses_the_whole_library_compiles(self):
        source = HERE / "uses_the_library.cu"
        self.assertEqual(self.compile(source), 0)
        for header in INTERFACE["headers"]:
            self.assertIn(f"#include <ferry/{header}>", source.read_text())


class Interface(WithStoredFiles):
    def test_every_command_has_its_flags(self):
        for command, flags in INTERFACE["flags"].items():
            lines = re.findall(
                r"^ +(-\S+(?: +--\S+)*)", self.ferry(*command.split(), "--help"), re.M
            )
            offered = {flag for line in lines for flag in re.split(r"[, ]+", line)}
            self.assertEqual(set(flags) - offered, set(), command)

    def test_the_common_flags_go_before_or_after_any_command(self):
        common = ["--work", "work", "--recorded", "--time-limit", "5"]
        self.assertEqual(self.ferry(*common, "list"), self.ferry("list", *common))

    def test_check_has_its_json_keys(self):
        checked = json.loads(self.ferry("check", "6", "--solution", "--recorded", "--json"))
        self.assert_has_keys(checked, INTERFACE["json_keys"]["check"])


if __name__ == "__main__":
    unittest.main()
