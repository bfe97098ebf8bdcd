"""What a notebook needs to present itself: its data, computed prose, tables, widgets, checks."""

from helpers.notebook.display import check, explore, plain, say, show_code, table
from helpers.notebook.page import Page
from helpers.settings import Settings

__all__ = ["Page", "Settings", "check", "explore", "plain", "say", "show_code", "table"]
