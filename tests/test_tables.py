"""Tables and image files, as people save them."""

import gzip

import numpy as np
import pandas as pd
import pytest
from support import as_idx

from helpers.datasets import files, load_alphabets, load_boston
from helpers.datasets.boston import PACKAGED
from helpers.errors import InputError

FRAME = pd.read_csv(PACKAGED).head(12)
CLEAN = FRAME.to_csv(index=False, lineterminator="\n")
CLASSIC = FRAME.assign(other=1.5)[[*FRAME.columns[:11], "other", "lstat", "medv"]]
SAVED = {
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "European": "\ufeff" + CLEAN.upper().replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "padded": CLEAN.replace(",", " ,  "),
    "old Mac": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "reordered": FRAME[FRAME.columns[::-1]].to_csv(index=False),
    "write.csv": FRAME.rename(lambda i: str(i + 1)).to_csv(quoting=2),
    "write.table": FRAME.rename(lambda i: str(i + 1)).to_csv(quoting=2, sep=" ", index_label=False),
    "titles": "Boston housing, 1978\nExported,2024\n\n" + CLEAN.replace("\n", "\n\n,,,\n", 3),
    "padded title": "Boston" + "," * 12 + "\n" + CLEAN,
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "classic": CLASSIC.to_string(index=False, header=False),
    "classic with a title": "Boston housing\n" + CLASSIC.to_string(index=False, header=False),
    "text column": FRAME.assign(town='Lynn, "the\nport"; MA').to_csv(index=False),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows accents": ("Données\n" + CLEAN).encode("cp1252"),
}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_table_reads_like_a_clean_one(form, tmp_path):
    write(tmp_path / "inner" / "table.csv", SAVED[form])
    data = load_boston(tmp_path)
    assert np.array_equal(data.table, FRAME[["lstat", "rm", "medv"]])
    assert data.source == "Your table table.csv"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("5.33", "inf"), "line 6.*lstat: 'inf'"),
        (CLEAN.replace("4.98", "oops"), "line 2.*lstat: 'oops'"),
        (SAVED["classic"].replace("4.98", "oops"), "line 1.*'oops'"),
        (CLEAN[:-20], "line 13: .* values, where other rows have 13"),
        (CLEAN.replace("2.31,", ""), "line 2: 12 values"),
        (CLEAN.replace("crim,", ""), "header has 12 names, but rows have 13"),
        (CLEAN.replace("medv", "price"), "no columns named 'medv'. Set TARGET"),
        (CLEAN.replace("age", "rm"), "2 columns named 'rm'"),
        ("lstat;rm;medv\n" + "1;2;1,234\n" * 5, "line 2.*'1,234' is not clearly a number"),
        ("lstat;rm;medv\n" + "1;2;1.234\n" * 5, "column medv: '1.234' is not clearly a number"),
        ("lstat,rm,medv\n1,2,3\n", "at least 4"),
        ("lstat,rm,medv\n" + "1,2,3\n" * 9, "must both vary"),
        ("lstat,rm,medv\n", "no rows"),
        ("", "no rows"),
        (b"PK\x03\x04\x00\x00\x81\x8d\xff", "not a text file"),
    ],
)
def test_a_bad_table_names_the_cause(content, message, tmp_path):
    with pytest.raises(InputError, match=rf"table\.csv.*{message}"):
        load_boston(write(tmp_path / "table.csv", content))


def test_own_columns(tmp_path):
    path = write(
        tmp_path / "t.csv",
        ",Price $,a_b,é\n" + "".join(f"{i},{i},{-i},{i % 2}\n" for i in range(8)),
    )
    data = load_boston(path, target="price $")
    assert (data.feature_names, data.thresholds) == (["a_b", "é"], None)
    assert np.array_equal(data.X_train[:, 0], -data.y_train)
    assert load_boston(path, target="Price $", features=" É, a_b").feature_names == ["é", "a_b"]
    with pytest.raises(InputError, match="other columns than TARGET"):
        load_boston(path, target="a_b", features="a_b")


def test_two_tables_a_wrong_path_and_a_huge_file_are_refused(tmp_path, monkeypatch):
    write(tmp_path / "a.csv", CLEAN), write(tmp_path / "b.csv", CLEAN)
    with pytest.raises(InputError, match="Keep only one"):
        load_boston(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        load_boston(tmp_path / "bostn")
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="over the limit"):
        load_boston(tmp_path / "a.csv")


@pytest.mark.parametrize("birthday", ["0230", "1301", "311", "July", "", "0000"])
def test_an_impossible_birthday(birthday):
    with pytest.raises(InputError, match="MMDD"):
        load_boston(birthday=birthday)


PIXELS = np.random.default_rng(0).integers(256, size=(52, 16)) * (np.arange(16) % 15 > 0)
LABELS = np.arange(52) % 26
IMAGES = pd.DataFrame(PIXELS).assign(label=LABELS)


def bare(frame, **options):
    return frame.to_csv(index=False, header=False, **options)


@pytest.mark.parametrize(
    "content",
    [
        bare(IMAGES),
        bare(IMAGES.astype(float), sep=";", decimal=",", lineterminator="\r\n"),
        bare(pd.DataFrame(PIXELS / 255).assign(label=LABELS)),
        bare(IMAGES.assign(label=LABELS + 1)),
        bare(IMAGES.assign(label=[chr(65 + n) for n in LABELS])),
        "\ufeffLetters, set 2\n\n" + bare(IMAGES),
        IMAGES.to_csv(index=False),
        bare(IMAGES[["label", *range(16)]]),
        bare(IMAGES.assign(label=[chr(65 + n) for n in LABELS])[["label", *range(16)]]),
        IMAGES[["label", *range(16)]].to_csv(index=False),
        IMAGES.set_axis(range(17), axis=1).to_csv(),
        IMAGES.set_axis(range(17), axis=1).to_csv(index=False),
        IMAGES[["label", *range(16)]].add_prefix("p").rename(columns={"plabel": "Label"}).to_csv(),
    ],
    ids=range(13),
)
def test_saved_images_read_like_clean_ones(content, tmp_path):
    (
        write(tmp_path / "Alphabets" / "Train.CSV", content),
        write(tmp_path / "Alphabets" / "test.csv", content),
    )
    data = load_alphabets(tmp_path)
    np.testing.assert_allclose(data.X_train, PIXELS / 255, rtol=1e-6)
    assert [data.class_names[label] for label in data.y_test] == [chr(65 + n) for n in LABELS]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "not test.csv"),
        (bare(IMAGES.drop(columns=3)), "16 columns"),
        (bare(IMAGES.drop(columns=range(1, 8))), "9 pixels a row"),
        (bare(IMAGES.assign(label=LABELS + 1)), "line 26, column 17: '26' never occurs"),
        (bare(IMAGES.assign(label=LABELS + 0.5)), "line 1, column 17: '0.5' is not a whole number"),
        (
            bare(IMAGES.assign(first=LABELS)[["first", *range(1, 16), "label"]]),
            "first column or the",
        ),
        (bare(IMAGES).replace("0,", "300,", 1), "line 1.*column 1: '300' is not a pixel"),
    ],
    ids=range(7),
)
def test_bad_images_name_the_cause(content, message, tmp_path):
    write(tmp_path / "train.csv", bare(IMAGES))
    if content:
        write(tmp_path / "test.csv", content)
    with pytest.raises(InputError, match=message):
        load_alphabets(tmp_path)


SQUARES = PIXELS.reshape(-1, 4, 4).astype(np.uint8)


@pytest.mark.parametrize("form", ["npz", "idx", "idx.gz"])
def test_mnist_as_it_is_downloaded(form, tmp_path):
    labels = LABELS.astype(np.uint8)
    if form == "npz":
        np.savez(
            tmp_path / "m", x_train=SQUARES, y_train=labels, x_test=SQUARES[:9], y_test=labels[:9]
        )
    for name, n in (("train", None), ("t10k", 9)) if form != "npz" else ():
        for kind, array in (("images-idx3", SQUARES), ("labels-idx1", labels)):
            content = gzip.compress(as_idx(array[:n])) if form[3:] else as_idx(array[:n])
            write(tmp_path / f"{name}-{kind}-ubyte{form[3:]}", content)
    data = load_alphabets(tmp_path)
    np.testing.assert_allclose(data.X_train, PIXELS / 255, rtol=1e-6)
    assert (data.side, data.y_test.tolist()) == (4, list(range(9)))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"x_train": np.zeros((52, 4, 4, 3))}, "square, grey"),
        ({"y_train": LABELS[:5]}, "one label for each"),
        ({"x_test": SQUARES - 9.0}, "from 0 to 255"),
        ({"y_test": None}, "has no y_test"),
        ({"y_test": LABELS.astype(object)}, "damaged"),
    ],
)
def test_a_bad_npz_names_the_cause(changes, message, tmp_path):
    arrays = {"x_train": SQUARES, "y_train": LABELS, "x_test": SQUARES, "y_test": LABELS} | changes
    np.savez(tmp_path / "m", **{key: array for key, array in arrays.items() if array is not None})
    with pytest.raises(InputError, match=message):
        load_alphabets(tmp_path)


@pytest.mark.parametrize("header", [False, True])
def test_images_of_the_courses_own_size(header, tmp_path):
    pixels = np.random.default_rng(0).integers(256, size=(52, 784)) * (np.arange(784) > 0)
    for name in ("train.csv", "test.csv"):
        frame = pd.DataFrame(pixels).add_prefix("pixel").assign(label=LABELS)
        frame.to_csv(tmp_path / name, index=False, header=header)
    data = load_alphabets(tmp_path)
    np.testing.assert_allclose(data.X_train, pixels / 255, rtol=1e-6)
    assert (data.side, data.y_test.tolist()) == (28, LABELS.tolist())


def test_images_whose_columns_are_all_unnamed_are_refused(tmp_path):
    for name in ("train.csv", "test.csv"):
        write(tmp_path / name, IMAGES.add_prefix("Unnamed: ").to_csv(index=False))
    with pytest.raises(InputError, match="has 0 columns"):
        load_alphabets(tmp_path)


def test_packed_files_are_measured_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 5000)
    with pytest.raises(InputError, match="over the limit"):
        load_boston(write(tmp_path / "t.csv.gz", gzip.compress(CLEAN.encode() * 20)))
    np.savez_compressed(tmp_path / "m", x_train=np.zeros((100, 4, 4)))
    with pytest.raises(InputError, match="over the limit"):
        load_alphabets(tmp_path)
