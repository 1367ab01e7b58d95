"""Real Chromium, for pages on disk."""
import os
import shutil
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from .needs import need


@contextmanager
def chromium(width=1300, height=900, flags=()):
    """Gives a Selenium driver that reaches no network, and fails if a script threw."""
    driver_path = need(shutil.which("chromedriver"), "chromedriver is not installed")
    options = webdriver.ChromeOptions()
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium will not start as root otherwise
    for flag in ("--headless=new", "--disable-dev-shm-usage", "--disable-gpu",
                 "--host-resolver-rules=MAP * ~NOTFOUND", f"--window-size={width},{height}",
                 *flags):
        options.add_argument(flag)
    with webdriver.Chrome(options=options, service=Service(driver_path)) as driver:
        yield driver
        assert not [entry for entry in driver.get_log("browser") if entry["level"] == "SEVERE"]
