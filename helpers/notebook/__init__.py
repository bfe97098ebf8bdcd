"""What a notebook needs to present itself: its data, computed prose, tables, widgets, checks."""

from helpers.markdown import plain
from helpers.notebook.display import check, explore, say, show_code, table, timed
from helpers.notebook.page import Page
from helpers.settings import Settings

__all__ = ["Page", "Settings", "check", "explore", "plain", "say", "show_code", "table", "timed"]
