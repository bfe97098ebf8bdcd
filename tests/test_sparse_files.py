import tracemalloc
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from sklearn.datasets import dump_svmlight_file
from support import INPUTS, REFERENCE

from helpers.datasets import load_virus, read_sparse, write_sparse
from helpers.errors import InputError

CLEAN = "3 4\n0:3 2:1.5\n\n3:-2\n"
MATRIX = [[3, 0, 1.5, 0], [0, 0, 0, 0], [0, 0, 0, -2]]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("sparse") / "x.txt"


def read(path, text):
    path.write_bytes(text.encode())
    return read_sparse(path)


@pytest.mark.parametrize("name", ["integers", "floats_empty_rows"])
def test_reads_what_pyxclib_wrote(name):
    expected = np.loadtxt(REFERENCE / "sparse" / f"{name}.dense.csv", delimiter=",")
    assert np.array_equal(read_sparse(REFERENCE / "sparse" / f"{name}.txt").toarray(), expected)


def test_indices_are_the_32_bit_ones_that_scikit_learns_trees_need(path):
    X = read(path, CLEAN)
    assert X.indices.dtype == X.indptr.dtype == np.int32


def test_writes_what_pyxclib_wrote(path):
    write_sparse(read_sparse(REFERENCE / "sparse" / "integers.txt"), path)
    assert path.read_text() == (REFERENCE / "sparse" / "integers.txt").read_text()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.rstrip(),
        CLEAN + "\n\n",
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", ","),
        CLEAN.replace(" ", "   ").replace("\n", " \n "),
        CLEAN.replace("0:3 2:1.5", "2:15e-1 1:0 0:3.0"),
        "Training features\n\n" + CLEAN,
    ],
)
def test_saved_forms(path, text):
    assert read(path, text).toarray().tolist() == MATRIX


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN[:-6], "line 1 promises 3 rows"),
        (CLEAN + "1:1\n", "promises 3 rows of 4 columns, but 4"),
        (CLEAN[:-3], "line 4: '3:'"),
        (CLEAN[4:], "line 1: the data must start"),
        (CLEAN.replace("3:-2", "4:1"), "line 4: '4' is out of range"),
        (CLEAN.replace("3:-2", "-1:1"), "line 4: '-1:1'"),
        (
            CLEAN.replace("3:-2", "1:1 2:1 1:2"),
            "line 4: '1:1 2:1 1:2' has an index that occurs twice",
        ),
        (CLEAN.replace("-2", "nan"), "line 4: '3:nan'"),
        (CLEAN.replace("-2", "1e999"), "line 4: '3' is the index of a value that is infinite"),
        (CLEAN.replace("1.5", "1,5"), "line 2: '5'"),
    ],
)
def test_bad_files_name_the_line(path, text, message):
    with pytest.raises(InputError, match=rf"x\.txt.*{message}"):
        read(path, text)


@pytest.mark.parametrize("header", ["1000000000 482", "9000000 482", "1 1000000000"])
def test_a_boastful_header_costs_no_memory(path, header):
    tracemalloc.start()
    with pytest.raises(InputError, match=r"over the limit|promises"):
        read(path, f"{header}\n0:1\n")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6


def test_whole_numbers_beyond_64_bits_keep_their_value(path):
    assert read(path, f"1 3\n0:{10**20} 1:{-(10**20)} 2:+7\n").data.tolist() == [1e20, -1e20, 7]


values = st.just(0.0) | st.floats(allow_nan=False, allow_infinity=False)


@given(arrays(float, array_shapes(min_dims=2, max_dims=2, min_side=0), elements=values))
def test_any_matrix_round_trips(path, X):
    write_sparse(X, path)
    assert np.array_equal(read_sparse(path).toarray(), X)


@settings(max_examples=600)
@given(
    st.integers(0, len(CLEAN)),
    st.integers(0, 3),
    st.text("0123456789: .,-+e\n\r\tx\0é", max_size=4),
)
def test_any_damage_round_trips_or_is_refused(path, at, removed, inserted):
    try:
        X = read(path, CLEAN[:at] + inserted + CLEAN[at + removed :])
    except InputError as error:
        assert "x.txt" in str(error)
    else:
        write_sparse(X, path)
        assert np.array_equal(read_sparse(path).toarray(), X.toarray())


def course_files(folder, labels="0\n1\n1\n", **replaced):
    folder.mkdir(exist_ok=True)
    texts = {
        f"{s}_{xy}": text
        for s in ("train", "valid", "test")
        for xy, text in zip("xy", (CLEAN, labels))
    }
    for name, text in (texts | replaced).items():
        if text is not None:
            (folder / f"{name}.txt").write_bytes(text.encode())


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("\ufeff0.0\r\n\r\n 1.0\r\n1", [0, 1, 1]),
        ("label\n-1\n+1\n1\n", [-1, 1, 1]),
        ("Labels\nclass\nclean\nMalware\n malware \n", ["clean", "Malware", "Malware"]),
    ],
)
def test_course_files_in_their_own_folder(labels, expected, tmp_path):
    course_files(tmp_path / "ass3_parta_data", labels)
    data = load_virus(tmp_path)
    assert data.X_valid.toarray().tolist() == MATRIX
    assert data.y_test.tolist() == expected


@pytest.mark.parametrize(
    ("replaced", "message"),
    [
        ({"valid_y": None}, "but not valid_y.txt"),
        ({"test_y": "0\n1\n"}, "test_y.txt has 2 labels for 3 rows"),
        ({"test_y": "0\n1\n1\n0\n"}, "test_y.txt has 4 labels"),
        ({"test_y": "label\n0\n1\n"}, "test_y.txt, line 1"),
        ({"test_y": "-1\n1\n1\n"}, "line 1: '-1' never occurs"),
        ({"train_y": "0\nNaN\n1\n"}, "line 2: 'NaN' is missing"),
        ({"test_x": CLEAN.replace("3 4", "3 5")}, "test_x.txt has 3 rows and 5 columns"),
    ],
)
def test_bad_sets_name_the_cause(replaced, message, tmp_path):
    course_files(tmp_path, **replaced)
    with pytest.raises(InputError, match=message):
        load_virus(tmp_path)


def test_libsvm_files_single_or_split(counts, tmp_path):
    for name, rows in counts.sets.items():
        dump_svmlight_file(*rows, str(tmp_path / f"{name}.svm"), comment="a note")
    data = load_virus(tmp_path)
    assert (data.X_test != counts.X_test[:, : data.X_test.shape[1]]).nnz == 0
    assert np.array_equal(data.y_valid, counts.y_valid)

    (tmp_path / "valid.svm").unlink(), (tmp_path / "test.svm").unlink()
    (tmp_path / "train.svm").rename(tmp_path / "all.svm")
    assert [len(y) for _, y in load_virus(tmp_path).sets.values()] == [360, 120, 120]


def test_an_unknown_file_is_not_passed_over(tmp_path):
    (tmp_path / "mine.xlsx").write_text("x")
    (tmp_path / "dataset.zip").write_text("x")
    with pytest.raises(InputError, match=r"mine\.xlsx is not a known data file"):
        load_virus(tmp_path)


@pytest.mark.parametrize(
    ("folder", "sizes"),
    [
        ("train_and_test_only", [8, 4, 12]),
        ("second_file_ignored", [8, 4, 6]),
        ("qid", [7, 3, 2]),
        ("no_extension", [7, 3, 2]),
    ],
)
def test_libsvm_sets_as_they_are_published(folder, sizes):
    data = load_virus(INPUTS / "sparse" / folder)
    assert [len(y) for _, y in data.sets.values()] == sizes
    assert data.X_train.shape[1] == 4 and not data.X_train[:, 0].nnz


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["1,0 1:0\n" * 12], "line 1: '1,0' is several labels"),
        (["# nothing\n\n"], "line 1: .* is no row"),
        (["0 1:1\n1 1:2\n" * 4], "has 8 rows. Give it at least 10"),
        (["0 1:1\n1:2 2:1\n" * 6], "line 2: '1:2' is a pair"),
        (["0 1:1\n1 1:2\n" * 6] * 2, "Both .* could be meant"),
        ([f"0 1:1\n1 1:{2**53 + 1}\n" * 6], "line 2: '1' is the index of .* too long"),
    ],
)
def test_doubtful_libsvm_files_are_refused(texts, message, tmp_path):
    for name, text in zip(["a.svm", "b"], texts):
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        load_virus(tmp_path)


def load_archive(folder, members):
    with ZipFile(folder / "dataset.zip", "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return load_virus(folder)


def test_the_archive_is_counted_in_rows_and_not_in_lines(tmp_path, monkeypatch):
    monkeypatch.setattr("helpers.datasets.virus.N_ROWS", 10)
    data = load_archive(
        tmp_path, {"2011-01.txt": "0.1 0:1\n\n" * 4, "2011-02.txt": "0.9 1:1\n" * 6}
    )
    for name, (_, y) in data.sets.items():
        assert np.array_equal(data.months[name] == np.datetime64("2011-02"), y)


@pytest.mark.parametrize(
    ("members", "message"), [({"2011-01.txt": "high 0:1\n" * 10}, "damaged"), ({}, "has 0 rows")]
)
def test_a_bad_archive_names_the_cause(members, message, tmp_path, monkeypatch):
    monkeypatch.setattr("helpers.datasets.virus.N_ROWS", 10)
    with pytest.raises(InputError, match=message):
        load_archive(tmp_path, members)
