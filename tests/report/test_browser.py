import base64
import json
import os
import shutil
from xml.etree import ElementTree

import pytest
from helpers import missing
from selenium import webdriver

from tangentlab.report.products import write

NAMES = ["<script>alert(1)", r"$\x$ 名字 & 'q\"", "_hidden"]
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.fixture(scope="module")
def browser(experiment, tmp_path_factory):
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        missing("chromium and chromedriver are not on PATH")
    folder = tmp_path_factory.mktemp("report")
    entries = {NAMES[0]: ("lltsa", [1, 2]), NAMES[1]: ("lltsa", [2, 5]), NAMES[2]: ("auto", [3, 3])}
    paper = {"accuracy": 80.89, "std": 2.08, "dimension": 35}
    made = experiment(
        entries,
        name="<img src=x>" + "long" * 30,
        classes=["<b>\x01", "$a$", "ж" * 80],
        description="</p><script>alert(2)</script>",
        open_set={"false_accept_rate": 0.1},
        split={"train_per_class": 4, "classes_per_split": 3},
        methods={NAMES[0]: {"method": "lltsa", "published": paper}},
    )
    write([made], folder / "report.html")

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*FLAGS.split(), f"--user-data-dir={folder / 'profile'}", *["--no-sandbox"] * root]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        chrome.get((folder / "report.html").as_uri())
        chrome.execute_script("for (const d of document.querySelectorAll('details')) d.open = true")
        yield chrome


def test_the_page_logs_no_error_and_requests_nothing(browser):
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    sent = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
    own = {each["request"]["url"] for each in sent if each["documentURL"] == browser.current_url}
    assert {url for url in own if not url.startswith("data:")} == {browser.current_url}


def test_every_image_loads(browser):
    widths = browser.execute_script("return [...document.images].map(i => i.naturalWidth)")
    assert len(widths) > 30
    assert all(widths)


@pytest.mark.parametrize("width", [390, 1280])
def test_nothing_overflows_sideways(browser, width):
    metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width


def test_names_stay_text_in_the_page_and_its_legends(browser):
    assert browser.execute_script("return document.scripts.length") == 0
    text = browser.execute_script("return document.body.innerText")
    assert all(name in text for name in [*NAMES, "</p><script>alert(2)</script>"])
    address = browser.find_element("css selector", "img[alt^=Rank]").get_attribute("src")
    figure = ElementTree.fromstring(base64.b64decode(address.partition(",")[2]))
    assert set(NAMES) <= set(figure.itertext())


@pytest.mark.parametrize(
    "phrase",
    [
        "80.89 ± 2.08 (35)",
        "In 2 of 2 splits: method=lda",
        "10.00 25.00",
        "1 candidate failed: singular matrix",
        "2 grid points left out",
        "i1 = i0",
        "c0ffee",
    ],
)
def test_the_page_says(browser, phrase):
    assert phrase in " ".join(browser.execute_script("return document.body.innerText").split())
