"""What a notebook needs to present itself: its data, computed prose, tables, sliders, checks."""

from helpers.markdown import plain
from helpers.notebook import summaries
from helpers.notebook.display import say, show_code, table, timed
from helpers.notebook.page import Page
from helpers.notebook.slider import explore
from helpers.settings import Settings
from helpers.workbook import check
