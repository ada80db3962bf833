"""The module is now `judge_calibrator.spellings`."""

from judge_calibrator.spellings import *  # noqa: F403
