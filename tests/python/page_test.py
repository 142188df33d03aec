"""The report page and the slides, in Chromium. FERRY_PROGRAM is the ferry command."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from needs import needs

needs(modules=["selenium"], programs=["chromium", "chromedriver", "pandoc"])

from selenium import webdriver  # noqa: E402
from selenium.webdriver.chrome.service import Service  # noqa: E402
from selenium.webdriver.common.keys import Keys  # noqa: E402
from selenium.webdriver.support.select import Select  # noqa: E402
from selenium.webdriver.support.wait import WebDriverWait  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]


class ReportPage(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder, ignore_errors=True)
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in [
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
            "--disable-background-networking",
            "--disable-component-update",
            "--window-size=1100,900",
        ]:
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = webdriver.Chrome(
            service=Service(shutil.which("chromedriver")), options=options
        )
        cls.addClassCleanup(cls.browser.quit)

    def open(self, *arguments):
        page = self.folder / f"{self.id()}.html"
        command = [os.environ["FERRY_PROGRAM"], *arguments, "--html", page]
        subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
        self.browser.get(page.as_uri())

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def script(self, code):
        return self.browser.execute_script("return " + code)

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def test_a_report_shows_progress_and_every_pitfall_and_loads_nothing(self):
        self.open("report")
        lessons = len(list(ROOT.glob("lessons/*/lesson.yaml")))
        self.assertIn(f"0 of {lessons} lessons passed", self.all("header")[0].text)
        self.assertEqual(len(self.all("section")), lessons)
        for section in self.all("section"):
            self.assertIn("Pitfall: ", section.text)
            self.assertIn("recorded on", section.text)
        self.assertEqual(self.script("performance.getEntriesByType('resource').length"), 0)

    def test_a_run_lies_beside_the_starters_on_one_scale(self):
        self.open("check", "6", "--solution", "--recorded")
        starter, solution = self.all("figure")
        self.assertIn("Starter", starter.text)
        self.assertIn("stream 4", solution.text)
        scales = self.script(
            "[...document.querySelectorAll('.bar.kernel')]"
            ".map(bar => bar.querySelector('rect').getBBox().width / bar.dataset.length)"
        )
        self.assertEqual(len(scales), 9)
        self.assertLess(max(scales) / min(scales), 1.01)

    def test_the_keyboard_reaches_a_copy_that_is_too_short_to_see(self):
        self.open("check", "1", "--recorded")
        for _ in range(20):
            self.press(Keys.TAB)
            if self.script("document.activeElement.className") == "scroller":
                break
        place = "document.querySelector('.bar.download rect').getBoundingClientRect()"
        self.assertLess(self.script(place + ".width"), 5)
        self.press("p", Keys.ENTER)
        self.assertIn("download 2.98 kB, pageable", self.all(".readout")[0].text)
        self.assertGreater(self.script(place + ".width"), 100)
        self.assertTrue(0 < self.script(place + ".left") < 1100)
        self.assertGreater(len(self.all(".axis text")), 3)
        zoomed = self.script(place + ".width")
        self.press("-")
        self.assertLess(self.script(place + ".width"), 0.6 * zoomed)
        self.press("0")
        self.assertLess(self.script(place + ".width"), 5)

    def test_an_explanation_marks_its_finding_and_keeps_the_programs_names_as_text(self):
        self.open("explain", "--load", ROOT / "tests/explain/traces/odd_names.trace")
        finding = self.all(".finding")[0]
        self.assertIn("pinning-in-loop", finding.text)
        self.assertIn("Pitfall: pinning and unpinning", finding.text)
        self.assertIn("tests/explain/", finding.text)
        self.assertIn("<img src=x", finding.text)
        self.assertEqual(self.all("img"), [])
        finding.find_element("css selector", "button[data-key=n]").click()
        self.assertIn("host: cuda", finding.find_element("css selector", ".readout").text)

    def test_an_explanation_opens_with_one_step_and_links_to_its_lessons(self):
        self.open("explain", "--load", ROOT / "tests/explain/traces/fresh_pages.trace")
        first = self.all("section")[0]
        self.assertIn("The step is limited by its copies", first.text)
        self.assertEqual(len(first.find_elements("css selector", ".bar.kernel")), 1)
        self.assertEqual(len(first.find_elements("css selector", ".bar.download .hatched")), 1)
        link = self.all(".finding a")[0].get_property("href")
        self.assertEqual(link, (ROOT / "lessons/04_pinned_staging/README.md").as_uri())

    def test_a_dense_timeline_keeps_its_colours_and_zooming_keeps_the_place(self):
        self.open("explain", "--load", ROOT / "tests/explain/traces/driver_rows.trace")
        edge = self.script("getComputedStyle(document.querySelector('.tiny.upload .body')).stroke")
        red, _, blue = map(int, edge[4:-1].split(","))
        self.assertGreater(blue, red + 100)

        viewer = self.all(".finding .viewer")[0]
        scroller = viewer.find_element("css selector", ".scroller")

        def click(*keys):
            for key in keys:
                viewer.find_element("css selector", f"button[data-key='{key}']").click()

        def place():
            scrolled = scroller.get_property("scrollLeft") + scroller.size["width"] / 2
            return scrolled / scroller.get_property("scrollWidth")

        click("n", "+", "+", "+")
        self.browser.execute_script(
            "arguments[0].scrollLeft = 0.7 * arguments[0].scrollWidth", scroller
        )
        before = place()
        click("+", "+", "n")
        self.assertAlmostEqual(place(), before, delta=0.02)
        left = scroller.rect["x"]
        for labels in (".pitfall", ".chosen .long", ".name"):
            start = viewer.find_element("css selector", labels).rect["x"]
            self.assertTrue(left <= start < left + scroller.size["width"], labels)

    def test_meaning_does_not_rest_on_colour_in_light_or_dark(self):
        source = ROOT / "solutions/04_pinned_staging/wrong/pageable.cu"
        self.open("check", "--recorded", "--source", source)
        starter, answer = self.all("figure")
        self.assertEqual(len(starter.find_elements("css selector", ".hatched")), 0)
        self.assertEqual(len(answer.find_elements("css selector", ".hatched")), 2)
        self.assertEqual({badge.text for badge in self.all(".checks .badge")}, {"pass", "fail"})

        def brightness(style):
            colour = self.script(f"getComputedStyle(document.body).{style}")
            return sum(map(int, colour[4:-1].split(","))) / 3

        for scheme, sign in (("dark", -1), ("light", 1)):
            features = [{"name": "prefers-color-scheme", "value": scheme}]
            self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
            self.assertGreater(sign * (brightness("backgroundColor") - brightness("color")), 180)

    def test_a_name_stays_text(self):
        name = "<img src=x onerror='document.title=1'>{{script}}.cu"
        shutil.copy(ROOT / "solutions/06_streams/exercise.cu", self.folder / name)
        self.open("check", "6", "--recorded", "--source", name)
        self.assertIn(name, self.all(".verdict")[0].text)
        self.assertEqual(self.all("img"), [])

    def test_the_class_page_sorts_filters_and_shows_who_made_a_mistake(self):
        answers = {"b": "exercise", "a10": "wrong/lost_last_chunk", "a9": "wrong/lost_last_chunk"}
        for student, answer in answers.items():
            (self.folder / "class" / student).mkdir(parents=True)
            source = ROOT / f"solutions/06_streams/{answer}.cu"
            shutil.copy(source, self.folder / "class" / student / "06.cu")
        command = ["grade", "class", "--out", "grades", "--recorded", "--lessons", "6"]
        subprocess.run([os.environ["FERRY_PROGRAM"], *command], cwd=self.folder, check=True)
        self.browser.get((self.folder / "grades/class.html").as_uri())

        def shown(selector=".students tbody th"):
            return [each.text for each in self.all(selector) if each.text]

        by_name, _, by_score, *_ = self.all(".students button")
        by_name.click()
        self.assertEqual(shown(), ["a9", "a10", "b"])
        by_score.click()
        by_score.click()
        self.assertEqual(shown()[0], "b")
        Select(self.all("#show")[0]).select_by_value("lesson 6 failed")
        self.assertCountEqual(shown(), ["a9", "a10"])
        self.all("#find")[0].send_keys("A1")
        self.assertEqual(shown(), ["a10"])

        self.assertEqual(shown(".mistakes a"), [])
        self.all(".mistakes summary")[0].click()
        self.assertEqual(shown(".mistakes a"), ["a10", "a9"])
        self.all(".mistakes a")[0].click()
        self.assertIn("a10", self.all("h1")[0].text)

    def slides(self, *options):
        decks = self.folder / self.id()
        subprocess.run([os.environ["FERRY_PROGRAM"], "slides", decks, *options], check=True)
        return decks

    def use_a_phone(self):
        phone = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": True}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})
        self.browser.refresh()

    def test_a_slides_code_and_labels_are_large_and_a_phone_gets_one_page(self):
        decks = self.slides("--lessons", "17")
        sizes = "[...document.querySelectorAll('{}')]"
        sizes += ".map(each => parseFloat(getComputedStyle(each).fontSize))"
        self.browser.get((decks / "17_capstone.starter-1.svg").as_uri())
        self.assertGreaterEqual(min(self.script(sizes.format("text"))), 19)
        self.assertIn("Memcpy", self.script("document.documentElement.textContent"))
        self.browser.get((decks / "17_capstone.html").as_uri())
        self.assertGreaterEqual(min(self.script(sizes.format(".code div"))), 18)

        self.use_a_phone()
        self.assertTrue(all(slide.is_displayed() for slide in self.all("section")))
        self.assertEqual(self.script("document.documentElement.scrollWidth"), 390)

    def test_a_slides_table_fills_the_slide_and_fits_a_phone(self):
        self.browser.get((self.slides("--lessons", "21") / "21_strided_copies.html").as_uri())
        table = "document.querySelector('pre')"
        size = self.script(f"parseFloat(getComputedStyle({table}.firstChild).fontSize)")
        self.assertGreaterEqual(size, 18)  # as large as the code
        self.use_a_phone()
        self.assertEqual(self.script(f"{table}.scrollWidth - {table}.clientWidth"), 0)

    def test_each_slide_shows_alone_and_fits(self):
        decks = self.slides()
        lessons = sorted(decks.glob("[0-9]*.html"))
        self.assertEqual(len(lessons), len(list(ROOT.glob("lessons/*/lesson.yaml"))))
        shown = """[...document.querySelectorAll('section')].flatMap((each, index) =>
            each.checkVisibility({visibilityProperty: true}) ? [[index, each.scrollHeight]] : [])"""
        wait = WebDriverWait(self.browser, 60, 0.01)
        for deck in lessons:
            self.browser.get(deck.as_uri())
            for index in range(len(self.all("section"))):
                heights = wait.until(
                    lambda _, index=index: index in (found := dict(self.script(shown))) and found
                )
                self.assertEqual(list(heights), [index])
                self.assertLessEqual(heights[index], 600, f"slide {index + 1} of {deck.name}")
                self.press(Keys.ARROW_RIGHT)
            self.assertEqual(self.script("performance.getEntriesByType('resource').length"), 0)


if __name__ == "__main__":
    unittest.main()
