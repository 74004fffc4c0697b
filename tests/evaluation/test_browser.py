"""The judging page and the report in Chromium. Set PRELIMS_TEST_SCREENSHOTS to a folder to see them."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from prelims_action.evaluation.judging.records import Judgments, Task, read_judgments
from tests.evaluation.support import file_of, invoke, serving

HOSTILE = '<img src=x onerror="document.title=1"><script>document.title=1</script> & $x$'
FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    binary, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (binary and driver):
        (pytest.fail if os.environ.get("PRELIMS_TEST_BROWSER") else pytest.skip)(
            "needs chromium and chromedriver"
        )
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    flags = [*FLAGS.split(), "disable-sync", "disable-dev-shm-usage", "window-size=1200,1000"]
    flags += ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    for flag in (*flags, f"user-data-dir={tmp_path_factory.mktemp('browser')}"):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        yield chromium


@pytest.fixture
def hostile(blog):
    blog.fill()
    for name in ("bread-0", "bread-1"):
        text = f"---\ntitle: '{name} {HOSTILE}'\ntags: [bread]\n---\nflour `<b>dough</b>` yeast [oven](bread-2.md)"
        blog.write(file_of(name), text)
    return blog


@pytest.fixture
def file(hostile, tmp_path):
    lists = [[file_of("bread-1"), file_of("bike-0")], [file_of("bread-2"), file_of("bread-1")]]
    tasks = [Task(file_of(name), "random", lists, 0) for name in ("bread-0", "bread-3", "garden-0")]
    Judgments(0, 2, ["alpha", "beta"], tasks).save(tmp_path / "judgments.json")
    return tmp_path / "judgments.json"


def every(browser, selector, attribute="textContent"):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(e => e[arguments[1]])", selector, attribute
    )


def await_text(browser, selector, text):
    WebDriverWait(browser, 60, 0.02).until(lambda _: text in every(browser, selector)[0], f"no {text!r}")


def screenshot(browser, name):
    if folder := os.environ.get("PRELIMS_TEST_SCREENSHOTS"):
        browser.save_screenshot(f"{folder}/{name}.png")


def answers(file):
    return [(task.related, task.done) for task in read_judgments(file).tasks]


def test_judging_by_keyboard_and_mouse_and_resuming(browser, hostile, file):
    with serving(hostile, file) as server:
        browser.get(server.url)
        await_text(browser, "#title", f"bread-0 {HOSTILE}")
        assert every(browser, "li strong")[0] == f"bread-1 {HOSTILE}"
        assert "<b>dough</b>" in every(browser, "#excerpt")[0]
        assert (every(browser, "img, b, main script"), browser.title) == ([], "Which posts are related?")

        ActionChains(browser).send_keys(Keys.ENTER).perform()
        await_text(browser, "#status", "press 0 if none")
        browser.find_element("css selector", "label").click()
        await_text(browser, "#status", "Every click is saved")
        assert every(browser, "input", "checked") == [True, False, False, True]  # one answer for both lists
        assert answers(file)[0] == ([file_of("bread-1")], False)
        screenshot(browser, "judge")

        ActionChains(browser).send_keys("223", Keys.ENTER, "10").perform()
        await_text(browser, "#place", "Post 3")
    assert answers(file) == [([file_of("bread-1"), file_of("bread-2")], True), ([], True), ([], False)]

    with serving(hostile, file) as server:
        browser.get(server.url)
        await_text(browser, "#count", "2 of 3 judged")
        assert every(browser, "#title") == ["garden-0"]
        ActionChains(browser).send_keys(Keys.LEFT).perform()
        await_text(browser, "#status", "Judged: none related")
        ActionChains(browser).send_keys(Keys.RIGHT, "2", Keys.ENTER).perform()
        await_text(browser, "#status", "All are done")


def test_a_click_that_is_not_saved_is_taken_back(browser, hostile, file):
    with serving(hostile, file) as server:
        browser.get(server.url)
        await_text(browser, "#count", "0 of 3")
        file.unlink()
        file.mkdir()
        browser.find_element("css selector", "label").click()
        await_text(browser, "#status", "Not saved")
        assert not any(every(browser, "input", "checked"))


def test_the_report_draws_its_plots_and_keeps_titles_as_text(browser, hostile, tmp_path):
    variants = ["--variant", "ranking=cosine", "--variant", "name='_<i>$a$'"]
    invoke("compare", hostile.root, *variants, "--html", tmp_path / "report.html")
    browser.get((tmp_path / "report.html").as_uri())
    assert [width > 0 for width in every(browser, "img", "naturalWidth")] == [True] * 4
    assert all(source.startswith("data:") for source in every(browser, "[src]", "src"))
    assert f"bread-0 {HOSTILE}" in every(browser, "details td")
    assert "_<i>$a$" in every(browser, "th")
    assert every(browser, "script, i, link") == []
    screenshot(browser, "report")
