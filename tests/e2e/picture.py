"""A picture of a pull request's description, for the README."""

import os
import shutil

from selenium import webdriver


def take_picture(url, file):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = ["--headless", "--window-size=1280,1800", "--force-device-scale-factor=1.5"]
    for flag in flags + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        browser.get(url)
        browser.find_element("css selector", ".comment.first .content").screenshot(str(file))
