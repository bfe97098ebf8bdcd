"""The reader's own work: steps to write, exercises to answer, and the marking of both."""

from helpers.workbook.exercises import check
from helpers.workbook.steps import Dice
from helpers.workbook.tutor import all_pass, check_step, side_by_side
