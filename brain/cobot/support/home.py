"""Where the store and the caches live."""

import os
from pathlib import Path

import platformdirs

from cobot.support.files import expanded


def home() -> Path:
    """The folder named by COBOT_HOME, or else the platform's data folder for cobot."""
    return expanded(os.environ.get("COBOT_HOME") or platformdirs.user_data_dir("cobot", appauthor=False))
