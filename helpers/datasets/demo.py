"""Generated stand-ins with the shape and character of the real data, for use with no network."""

from pathlib import Path
from string import ascii_uppercase

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.datasets import make_moons

from helpers.datasets.alphabets import letter_sets
from helpers.datasets.dataset import Dataset, named_sets, shuffled
from helpers.datasets.virus import ABOUT_ZERO, HIGH_RISK, N_COLUMNS

N_FILES, N_DISTINCT, N_FAMILIES, N_MONTHS = 5000, 3500, 30, 45
FONTS = ["DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "DejaVuSansMono", "STIXGeneralBolIta"]
IMAGES_PER_LETTER = 90


def demo_virus() -> Dataset:
    """Families of files come and go. Each has its own habits and its own typical risk."""
    rng = np.random.default_rng(0)
    used = rng.random((N_FAMILIES, N_COLUMNS)) < np.linspace(0.7, 0, N_COLUMNS) ** 6 * 4
    habits = used * rng.lognormal(0, 1.2, used.shape)
    family = rng.integers(N_FAMILIES, size=N_DISTINCT)
    activity = rng.lognormal(0, 0.6, N_DISTINCT)
    counts = rng.poisson(habits[family] * activity[:, None])
    risk = rng.normal(0.6, 1.1, N_FAMILIES)[family] + np.log(activity)

    files = rng.integers(N_DISTINCT, size=N_FILES)  # drawn with replacement, so some are twins
    scores = expit(risk[files] + rng.normal(0, 0.7, N_FILES))
    month = family[files] * N_MONTHS / N_FAMILIES + rng.normal(0, 3, N_FILES)
    months = np.datetime64("2010-11") + month.clip(0, N_MONTHS - 1).astype(int)
    X, y = sparse.csr_matrix(counts[files], dtype=np.float64), (scores > HIGH_RISK).astype(int)
    return Dataset(
        source="DEMO DATA: generated counts, not real executables",
        about=(
            f"Each row is an invented file from one of {N_FAMILIES} invented families, with "
            f"random counts and a noisy risk score. Class 1 means a score above {HIGH_RISK}."
        ),
        about_zero=ABOUT_ZERO,
        **named_sets(X, y, shuffled(N_FILES), months=months, scores=scores),
    )


def demo_alphabets() -> Dataset:
    """Capitals from Matplotlib's fonts, each one warped at random."""
    import matplotlib  # these are slow to import, and the real data needs none of them
    from PIL import Image, ImageDraw, ImageFont
    from scipy import ndimage

    rng, folder = np.random.default_rng(0), Path(matplotlib.get_data_path(), "fonts", "ttf")
    fonts = [ImageFont.truetype(folder / f"{name}.ttf", 44) for name in FONTS]
    grid = np.mgrid[-13.5:14, -13.5:14] * 2
    images = []
    for letter in ascii_uppercase:
        for i in range(IMAGES_PER_LETTER):
            glyph = Image.new("L", (56, 56))
            ImageDraw.Draw(glyph).text((28, 28), letter, 255, fonts[i % len(fonts)], anchor="mm")
            skew = np.eye(2) + rng.normal(0, 0.13, (2, 2))
            wobble = ndimage.gaussian_filter(rng.normal(0, 22, grid.shape), (0, 4, 4))
            where = np.tensordot(skew, grid, 1) + wobble + rng.normal(28, 1.5, (2, 1, 1))
            images.append(ndimage.map_coordinates(np.asarray(glyph), where, order=1))
    source = "DEMO DATA: warped printed letters, not handwriting"
    about = "Each row is a capital from one of five fonts, warped at random, 28 by 28 pixels."
    return letter_sets(np.array(images), IMAGES_PER_LETTER * 2 // 3, source, about)


def moons() -> Dataset:
    """Two noisy crescents in the plane, on which any model can be drawn."""
    X, y = make_moons(4600, noise=0.33, random_state=1)
    parts = np.split(np.arange(len(y)), [300, 600])
    return Dataset("Generated points", "", **named_sets(X, y, parts))
