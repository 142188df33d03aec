"""The site, served from a subfolder as GitHub Pages serves it, in Chromium."""

import functools
import os
import re
import shutil
import tempfile
import threading
import unittest
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from needs import needs
from site_builder import ROOT, build_site

needs(modules=["selenium"], programs=["chromium", "chromedriver"])

from selenium import webdriver  # noqa: E402
from selenium.webdriver.chrome.service import Service  # noqa: E402
from selenium.webdriver.common.keys import Keys  # noqa: E402
from selenium.webdriver.support.wait import WebDriverWait  # noqa: E402

PHONE, DESKTOP = 390, 1280
STREAMS = "lessons/06_streams/index.html"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def start_chromium() -> Any:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "headless disable-gpu disable-background-networking disable-component-update"
    for flag in flags.split() + (["no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(f"--{flag}")
    # A request to another host then goes nowhere, and leaves an error in the browser's log.
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Site(unittest.TestCase):
    site: Path
    address: str
    browser: Any

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.mkdtemp()
        cls.addClassCleanup(shutil.rmtree, folder)
        cls.site = Path(folder) / "ferry"
        (Path(folder) / "favicon.ico").touch()  # Chromium asks for it on Doxygen's pages
        built = build_site(ROOT, cls.site)
        if built.returncode != 0:
            raise AssertionError(built.stderr)
        handler = functools.partial(QuietHandler, directory=folder)
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        cls.addClassCleanup(server.server_close)
        cls.addClassCleanup(server.shutdown)
        cls.address = f"http://127.0.0.1:{server.server_port}/ferry/"
        cls.browser = start_chromium()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, page: str, width: int = DESKTOP, scheme: str = "light") -> None:
        screen = {"width": width, "height": 844, "deviceScaleFactor": 1, "mobile": width == PHONE}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        self.browser.get(self.address + page)

    def script(self, code: str) -> Any:
        return self.browser.execute_script("return " + code)

    def each(self, selector: str, expression: str) -> Any:
        return self.script(f"[...document.querySelectorAll(`{selector}`)].map(e => {expression})")

    def wait_for(self, condition: Any) -> Any:
        return WebDriverWait(self.browser, 60, 0.05).until(lambda _: condition())

    def click(self, selector: str, text: str = "") -> None:
        found = self.browser.find_elements("css selector", selector)
        element = next(each for each in found if text in each.text)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def visible_text(self) -> str:
        return " ".join(self.each("article", "e.innerText")[0].split())

    def test_search_finds_a_lesson_by_its_text_and_gives_no_solution_away(self) -> None:
        self.open("index.html")
        self.browser.find_element("name", "query").send_keys("overlap chunks")
        self.wait_for(
            lambda: "chunks" in "".join(self.each(".md-search-result mark", "e.textContent"))
        )
        links = self.each(".md-search-result__link", "e.href")
        self.assertIn(STREAMS, links[0])
        index = (self.site / "search/search_index.json").read_text()
        self.assertIn("Overlap is easy to lose", index)
        self.assertNotIn('"location":"solutions/', index)
        self.assertNotIn("Must the kernel wait for all of them", index)
        self.assertNotIn("my_pipeline", index)

    def test_search_finds_options_and_names_as_people_type_them(self) -> None:
        self.open("index.html")
        first_pages = ".md-search-result__item:nth-child(-n+5) > a"
        box = self.browser.find_element("name", "query")
        for typed, page in {
            "--no-hints": "docs/teaching",
            "cudaGraphLaunch()": "18_launch_bound",
            "ferry check --all": "docs/learning",
            "WaitEvent": "20_",
            "--recorded": "docs/commands",
            "ferry::copier": "docs/copier",
        }.items():
            with self.subTest(typed):
                box.clear()
                box.send_keys(Keys.SPACE)
                self.wait_for(lambda: not self.each(".md-search-result__item", "0"))
                box.send_keys(typed)
                self.wait_for(lambda page=page: page in str(self.each(first_pages, "e.href")))

    def test_a_link_into_a_fold_opens_it(self) -> None:
        self.open(STREAMS + "#why")
        self.wait_for(lambda: "Overlap is easy to lose" in self.visible_text())
        self.assertEqual(self.each("details[open]", "e.className"), ["question"])

    def test_next_and_previous_follow_the_index_of_the_lessons(self) -> None:
        table = (ROOT / "lessons/README.md").read_text().split("<!-- /ferry -->")[0]
        order = re.findall(r"^\|.*?\]\((\w+)/README.md\)", table, re.MULTILINE)
        self.assertEqual(len(order), len(list(ROOT.glob("lessons/*/lesson.yaml"))))
        pages = [f"{self.address}lessons/{lesson}/index.html" for lesson in order]
        self.open("lessons/index.html", PHONE)
        menu = self.each(".md-nav--primary a", "e.href")
        self.assertEqual([link for link in menu if link in pages], pages)
        self.click(".md-footer__link--next")
        self.assertEqual(self.browser.current_url, pages[0])
        self.assertEqual(
            self.each(".md-footer__link", "e.href"), [f"{self.address}lessons/index.html", pages[1]]
        )

    def test_the_answer_each_hint_and_the_solution_show_only_when_asked_for(self) -> None:
        self.open(STREAMS)
        self.assertIn("What can the batch as a whole gain?", self.visible_text())
        self.assertIn("Your task", self.visible_text())
        for title, secrets in {
            "Show the answer": ["Answer: Up to half", "x floor", "Overlap is easy to lose"],
            "Show hint 1": ["Must the kernel wait for all of them?"],
            "Show hint 3": ["as <<<blocks, threads, 0, stream>>>. End with"],
            "Show the solution": ["make_pipeline", "The solution explained"],
        }.items():
            before = self.visible_text()
            self.click("summary", title)
            for secret in secrets:
                self.assertNotIn(secret, before)
                self.assertIn(secret, self.visible_text())
        self.click("details a", "The solution explained")
        self.assertIn("Near misses", self.visible_text())

    def test_no_lesson_shows_its_recorded_run_outside_a_fold(self) -> None:
        for manifest in ROOT.glob("lessons/*/lesson.yaml"):
            page = (self.site / "lessons" / manifest.parent.name / "index.html").read_text()
            unfolded = re.sub(r"<details.*?</details>", "", page, flags=re.DOTALL)
            self.assertIn("<!-- ferry: run -->", page, manifest)
            self.assertNotIn("<!-- ferry: run -->", unfolded, manifest)

    def test_the_copy_button_gives_the_code_exactly(self) -> None:
        permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        self.browser.execute_cdp_cmd("Browser.grantPermissions", {"permissions": permissions})
        source = "lessons/06_streams/exercise.cu"
        command = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/explain.md").read_text(), re.DOTALL)
        self.assertIn(" -- ", command[0])
        for page, code in (("docs/explain", command[0]), (source, (ROOT / source).read_text())):
            self.open(f"{page}.html")
            self.click("button[data-clipboard-target]")
            self.assertEqual(self.script("navigator.clipboard.readText()"), code.rstrip("\n"))

    def test_code_in_a_table_keeps_its_dashes_and_bars(self) -> None:
        self.open("docs/commands.html")
        self.assertIn("(-- PROGRAM ARGS... | --lesson LESSON | --load FILE)", self.visible_text())

    def test_the_page_and_its_pictures_follow_the_system_and_the_switch(self) -> None:
        def brightness(style: str) -> float:
            colour = self.script(f"getComputedStyle(document.body).{style}")
            return sum(map(float, re.findall(r"[\d.]+", colour)[:3])) / 3

        def expect(scheme: str) -> None:
            sign = 1 if scheme == "light" else -1
            self.assertGreater(sign * (brightness("backgroundColor") - brightness("color")), 150)
            self.assertEqual(self.each("article img", "getComputedStyle(e).colorScheme")[0], scheme)

        self.addCleanup(self.script, "localStorage.clear()")
        for system in ("light", "dark"):
            self.open(STREAMS, scheme=system)
            expect(system)
        for chosen in ("light", "dark"):
            self.click(f"label[title='Switch to {chosen} mode']")
            expect(chosen)

    def test_a_picture_is_never_shrunk_and_scrolls_on_a_phone(self) -> None:
        for width in (PHONE, DESKTOP):
            self.open(STREAMS, width)
            self.click("summary", "Show the answer")
            self.assertEqual(set(self.each("article img", "e.width / e.naturalWidth")), {1})
            scrolls = self.each(".picture", "(e.scrollLeft = 100, e.scrollLeft > 0)")
            self.assertEqual(set(scrolls), {width == PHONE})
            self.assertLessEqual(self.script("document.documentElement.scrollWidth"), width)

    def test_a_recorded_runs_figures_fit_a_phone(self) -> None:
        self.open(STREAMS, PHONE)
        self.click("summary", "Show the answer")
        hidden = self.each(".question .language-text code", "e.scrollWidth - e.clientWidth")
        self.assertEqual(hidden[0], 0)

    def test_every_cell_of_a_table_fits_a_phone_and_names_its_column(self) -> None:
        for page in ("docs/commands.html", "docs/measurements.html", "lessons/index.html"):
            self.open(page, PHONE)
            cells = self.each("td:not(:empty)", "e.getBoundingClientRect().toJSON()")
            self.assertLessEqual(max(cell["right"] for cell in cells), PHONE, page)
            self.assertGreater(min(cell["width"] for cell in cells), 300, page)
            self.assertLessEqual(self.script("document.documentElement.scrollWidth"), PHONE, page)
        self.assertIn('"Your job: "', self.each("td", "getComputedStyle(e, '::before').content"))

    def test_the_reference_is_linked_both_ways(self) -> None:
        self.open("index.html")
        self.click(".md-tabs a", "Library reference")
        self.click(".contents a", "The classes")
        self.click(".directory a", "copier")
        self.assertIn("ferry::copier", self.browser.title)
        self.open("reference/index.html")
        self.click(".contents a", "Back to the course")
        self.assertIn("hands-on course", self.visible_text())

    def test_no_page_loads_anything_from_another_host(self) -> None:
        remote = r"""(?:<link[^>]* href=|\bsrc=|url\(|@import )["']?(?:https?:)?//[^ >]*"""
        files = [*self.site.rglob("*.html"), *self.site.rglob("*.css")]
        self.assertGreater(len(files), 100)
        for file in files:
            self.assertEqual(re.findall(remote, file.read_text()), [], file)


if __name__ == "__main__":
    unittest.main()
