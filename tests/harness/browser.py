"""The system's own Chromium, headless, which can reach nothing but 127.0.0.1."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from ops.test import CHROMIUM

_LOOPBACK_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@contextmanager
def chromium():
    if not (program := CHROMIUM.find()):
        pytest.fail(CHROMIUM.lack, pytrace=False)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_LOOPBACK_ONLY)
