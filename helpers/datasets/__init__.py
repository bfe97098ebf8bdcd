"""The data sets, and the file formats that they come in."""

from helpers.datasets.alphabets import load_alphabets
from helpers.datasets.boston import BOSTON_THRESHOLDS, load_boston
from helpers.datasets.dataset import Dataset, r_halves
from helpers.datasets.demo import demo_alphabets, demo_virus, moons
from helpers.datasets.own_table import load_table
from helpers.datasets.sparse import read_sparse, write_sparse
from helpers.datasets.virus import load_virus
