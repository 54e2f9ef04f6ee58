"""A real browser, for the pages that Lexiscope writes."""

import os
import shutil
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

_QUIET = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-sync"


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    driver = shutil.which("chromedriver")
    if not driver:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install chromium and chromium-driver.")
    options = webdriver.ChromeOptions()
    options.binary_location = program or ""  # On Windows and macOS, the driver knows where Chrome is.
    root = hasattr(os, "geteuid") and os.geteuid() == 0  # As root, it does not start in its sandbox.
    for flag in [*_QUIET.split(), "disable-component-update", *["no-sandbox"] * root]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, Service(driver)) as browser:
        yield browser


def set_screen(browser, width, height):
    screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": width < 600})
