"""`load_table`: what each column is taken for, and the files that must never be misread."""

import gzip
import re

import numpy as np
import pandas as pd
import pytest
from support import INPUTS

from helpers import MedianTreeClassifier, StumpRegressor
from helpers.datasets import load_alphabets, load_boston, load_table, r_halves
from helpers.errors import InputError

TABLES = INPUTS / "tables"
HOUSES = pd.read_csv(TABLES / "houses_clean.csv")
rng = np.random.default_rng(0)
PETS = pd.DataFrame(
    {
        "pet_id": rng.permutation(100) + 500,
        "name": [f"Pet number {i}" for i in range(100)],
        "born": pd.date_range("2019-12-25", periods=100, freq="9D"),
        "coat": rng.choice(["black", "white", "tabby"], 100),
        "chipped": rng.choice(["yes", "no"], 100, p=[0.8, 0.2]),
        "grams": rng.integers(10, 50, 100) * 100.5,
        "kind": ["cat"] * 70 + ["dog"] * 25 + ["rat"] * 5,
    }
)


def load(tmp_path, content, target="grams", **options):
    text = content if isinstance(content, str) else content.to_csv(index=False)
    (tmp_path / "t.csv").write_text(text, "utf-8")
    return load_table(tmp_path / "t.csv", target, **options)


@pytest.mark.parametrize(
    "name",
    [
        "total_named",
        "total_blank_gap",
        "pipe_in_text",
        "r_table_named",
        "units_row",
        "savetxt",
        "pandas_twice",
        "pandas_default_names",
    ],
)
def test_houses_as_people_save_them(name):
    (path,), numbered = TABLES.glob(f"houses_{name}.*"), "default" in name
    data = load_table(path, "2" if numbered else "price")
    assert np.array_equal(data.table, HOUSES)
    assert data.feature_names == (["0", "1"] if numbered else ["area", "rooms"])


@pytest.mark.parametrize(
    "name", ["r_write_csv", "housing", "excel_semicolon", "title_and_blank_rows"]
)
def test_boston_as_people_save_it(name):
    (path,) = TABLES.glob(f"boston_{name}.*")
    assert np.array_equal(load_boston(path).table, load_boston(TABLES / "boston_clean.csv").table)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("houses_german_thousands.csv", "line 2.*price: '1.718' is not clearly"),
        ("houses_us_thousands_note.csv", "line 2.*price: '1,718' is not clearly"),
        ("houses_commented_out_row.csv", "line 42 could be a comment"),
        ("houses_huge_int.csv", "line 42.*price.*too many digits"),
        ("boston_two_lines_a_record.txt", "line 1: 11 values"),
    ],
)
def test_ambiguous_files_name_the_line(name, message):
    with pytest.raises(InputError, match=message):
        load_table(TABLES / name, "price")


def test_images_whose_label_could_be_at_either_end_are_refused():
    with pytest.raises(InputError, match="first column or the last"):
        load_alphabets(INPUTS / "images" / "label_first")
    for folder, labels in (
        ("label_then_numbered_header", [0, 1]),
        ("word_label_first", ["A", "B"]),
    ):
        data = load_alphabets(INPUTS / "images" / folder)
        assert data.X_train.shape[1] == 4 and data.y_train[:2].tolist() == labels


def test_bostons_names_on_other_values_get_their_own_thresholds():
    data = load_boston(TABLES / "boston_rescaled.csv")
    assert StumpRegressor(data.thresholds).fit(*data.sets["train"]).score(*data.sets["test"]) == 1


@pytest.mark.parametrize("summary", [HOUSES.sum(), HOUSES.mean().round(1)], ids=["sum", "mean"])
def test_a_summary_with_no_label_is_refused(summary, tmp_path):
    with pytest.raises(InputError, match=r"line 42.*looks like a summary"):
        load(tmp_path, pd.concat([HOUSES, summary.to_frame().T]), "price")


def test_a_subtotal_is_refused_but_a_category_named_average_stays(tmp_path):
    graded = HOUSES.set_axis(["Good", "Average"] * 20).rename_axis("grade").reset_index()
    assert len(load(tmp_path, graded, "price").table) == 40
    graded.loc[9, "grade"] = "Subtotal"
    with pytest.raises(InputError, match=r"line 11.*marks a total"):
        load(tmp_path, graded, "price")


def test_a_header_of_years_is_found_by_the_target(tmp_path):
    data = load(tmp_path, HOUSES.set_axis([2019, 2020, 2021], axis=1), "2021")
    assert (data.feature_names, len(data.table)) == (["2019", "2020"], 40)


def test_each_kind_of_column(tmp_path):
    data = load(tmp_path, PETS)
    frame = pd.DataFrame(data.table[:, :-1], columns=data.feature_names)
    assert set(data.origins) == {"born", "coat", "chipped", "kind"}
    assert frame["coat is tabby"].tolist() == (PETS.coat == "tabby").tolist()
    assert frame["chipped is no"].tolist() == (PETS.chipped == "no").tolist()
    assert frame["born"][0] == pytest.approx(2019.98, abs=0.005)
    assert frame["born (month)"].tolist() == PETS.born.dt.month.tolist()
    assert "ID" in data.treatment["pet_id"] and "free text" in data.treatment["name"]
    assert data.question(data.feature_names.index("coat is tabby"), 0) == "coat is tabby?"
    assert load(tmp_path, PETS, exclude="BORN, kind").origins == ["coat"] * 3 + ["chipped"]
    assert load(tmp_path, PETS, features=["pet_id"]).feature_names == ["pet_id"]


@pytest.mark.parametrize(
    "content",
    [
        *(
            PETS.to_csv(index=False, date_format=spelling)
            for spelling in (
                "%d/%m/%Y",
                "%m/%d/%y",
                "%d.%m.%Y",
                "%Y/%m/%d %H:%M",
                "%b %d, %Y",
                "%d-%b-%y",
            )
        ),
        PETS.to_csv(sep=";", decimal=","),
        PETS.assign(grams=PETS.grams.map("${:,.2f}".format)).to_csv(index=False),
        PETS.assign(grams=PETS.grams.map("{:_.1f}".format))
        .to_csv(sep="\t")
        .replace("_", " ")
        .replace("pet id", "pet_id"),
        PETS.assign(coat=PETS.coat.where(PETS.index < 50, PETS.coat.str.upper())).to_csv(),
        "Pets, 2024\nsep=|\n\n" + PETS.to_csv(index=False, sep="|").replace("\n", "\n\n"),
    ],
    ids=range(11),
)
def test_other_spellings_give_the_same_table(content, tmp_path):
    assert np.array_equal(load(tmp_path, content).table, load(tmp_path, PETS).table)


def test_spreadsheets_and_gzip(tmp_path):
    PETS.to_excel(tmp_path / "t.xlsx", index=False, startrow=2, startcol=1)
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(PETS.to_csv().encode()))
    for name in ("t.xlsx", "t.csv.gz"):
        assert np.array_equal(
            load_table(tmp_path / name, "grams").table, load(tmp_path, PETS).table
        )
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-50])
        with pytest.raises(InputError, match="damaged"):
            load_table(tmp_path / name, "grams")


def test_dates_that_could_go_either_way_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"column born: '01/02/2024' could have its day"):
        load(tmp_path, PETS.assign(born=["01/02/2024", "03/04/2024"] * 50))


def test_gaps_are_filled_from_the_training_rows_alone(tmp_path):
    train, test = r_halves(40, 311)
    houses = HOUSES.astype(float)
    houses.loc[test, "area"] += 1000
    houses.loc[[train[0], test[0]], "area"] = np.nan
    data = load(tmp_path, houses, "price")
    assert data.X_train[0, 0] == data.X_test[0, 0] == HOUSES.area[train[1:]].median()
    assert "2 missing" in data.treatment["area"]
    assert "1 missing" in load_boston(TABLES / "boston_missing_value.csv").treatment["lstat"]


def test_classes_are_split_in_proportion_and_rows_with_none_are_counted(tmp_path):
    data = load(tmp_path, pd.concat([PETS, PETS[:3].assign(kind="NA")]), "kind")
    counts = [np.unique(y, return_counts=True)[1].tolist() for _, y in data.sets.values()]
    assert counts == [[42, 15, 3], [14, 5, 1], [14, 5, 1]]
    assert "3 rows without one" in data.treatment["kind"] and data.is_lopsided


@pytest.mark.parametrize("values", [("yes", "no"), (1, 0), (True, False)])
def test_the_median_tree_can_ask_about_a_column_that_is_mostly_one_value(values, tmp_path):
    pets = PETS.assign(answer=np.where(PETS.chipped == "yes", *values))
    data = load(tmp_path, pets, "chipped", features="answer")
    assert MedianTreeClassifier(1).fit(*data.sets["train"]).score(*data.sets["test"]) == 1


def test_text_with_very_many_values_cannot_blow_up(tmp_path):
    words = pd.DataFrame({"a": np.arange(60_000) // 3, "b": rng.zipf(1.5, 60_000)}).map(
        "w{}".format
    )
    data = load(tmp_path, words.assign(grams=rng.random(60_000)))
    assert data.origins == ["b"] * 20


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace("area,rooms,price", "'area','rooms','price'"),
        lambda text: text.replace("price\n", "price\n-,-,$\n"),
        lambda text: re.sub(r"(?m)^(\d+),", r"\1 m²,", text),
    ],
    ids=["single quotes", "a row of unit signs", "a unit in each cell"],
)
def test_quotes_and_units_change_nothing(tmp_path, respell):
    text = HOUSES.to_csv(index=False, lineterminator="\n")
    assert respell(text) != text
    assert np.array_equal(load(tmp_path, respell(text), "price").table, HOUSES)


def test_utf8_with_few_signs_is_not_taken_for_another_encoding(tmp_path):
    frame = pd.DataFrame({"low": np.arange(-1, 39) / 10, "grams": np.arange(-1, 39) * 7 % 31})
    text = frame.to_csv(index=False).replace("-", "\N{MINUS SIGN}")
    assert np.array_equal(load(tmp_path, text).table, frame)


def test_a_unit_on_one_cell_alone_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"line 2.*'176k' is not a number"):
        load(tmp_path, HOUSES.to_csv(index=False).replace("176,", "176k,", 1), "price")


def test_a_failed_formula_is_a_gap_and_not_a_comment(tmp_path):
    data = load(tmp_path, HOUSES.to_csv(index=False).replace("176,", "#DIV/0!,", 1), "price")
    assert len(data.table) == 40 and "1 missing" in data.treatment["area"]


def test_one_word_in_several_spellings_is_one_value(tmp_path):
    coats = ["doré", "dore\N{COMBINING ACUTE ACCENT}", "Doré.", "gris"] * 25
    data = load(tmp_path, PETS.assign(coat=coats), features="coat")
    assert data.feature_names == ["coat is gris"]


def test_a_table_of_hundreds_of_columns(tmp_path):
    wide = pd.DataFrame(rng.normal(size=(30, 300)).round(2)).add_prefix("gene")
    assert np.array_equal(load(tmp_path, wide, "gene299").table, wide)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("classes", [False, None, True])
def test_a_target_that_is_always_missing_is_refused(classes, tmp_path):
    with pytest.raises(InputError, match=r"column grams.*every value of the target"):
        load(tmp_path, PETS.assign(grams=""), classes=classes)


def test_a_decimal_comma_far_down_another_column_shows_what_the_points_mean(tmp_path):
    rows = [f"{i % 7}\t1.{100 + i % 9}" for i in range(200)]
    data = load(tmp_path, "\n".join(["age\tgrams", *rows, "2,5\t1.718"]))
    assert data.table[[0, -1]].tolist() == [[0, 1100], [2.5, 1718]]


def titled(last_title, last_row):
    titles = [*(f"Title {i}" for i in range(40)), last_title]
    return pd.concat([HOUSES, last_row.to_frame().T]).set_axis(titles).to_csv(index_label="title")


@pytest.mark.parametrize(
    ("title", "summary"),
    [("Max", HOUSES.max()), ("minimum", HOUSES.min()), ("Total Recall", HOUSES[:9].sum())],
)
def test_the_numbers_tell_a_name_from_a_summary(title, summary, tmp_path):
    ordinary = pd.Series({"area": 100, "rooms": 3, "price": 900})
    assert load(tmp_path, titled(title, ordinary), "price").table[40].tolist() == [100, 3, 900]
    with pytest.raises(InputError, match=r"line 42.*looks like a summary"):
        load(tmp_path, titled(title, summary), "price")


def test_a_name_that_starts_like_a_comment_is_never_lost(tmp_path):
    with pytest.raises(InputError, match="line 42 could be a comment"):
        load(tmp_path, titled("#9 Dream", HOUSES.iloc[0]), "price")


@pytest.mark.parametrize("comment", ["# 176,3,1718", "#176,3,1718", "#checked", "//176,3,1718"])
def test_a_plain_comment_is_left_out_and_named(comment, tmp_path):
    lines = HOUSES.to_csv(index=False).splitlines()
    data = load(tmp_path, "\n".join([*lines[:5], comment, *lines[5:]]), "price")
    assert np.array_equal(data.table, HOUSES) and "a comment on line 6" in data.about


def test_joined_files_lose_their_second_header_and_no_row(tmp_path):
    data = load(tmp_path, PETS[["coat", "kind"]].to_csv(index=False) * 2, "kind")
    assert sum(len(y) for _, y in data.sets.values()) == 200
    assert set(data.y_train) == {"cat", "dog", "rat"}
    counts = pd.DataFrame(np.indices((2, 2, 3)).reshape(3, -1).T)  # one row reads 0,1,2
    assert np.array_equal(load(tmp_path, counts, "2").table, counts)


@pytest.mark.parametrize("title", ["", "Houses,,\n", "40,rows,follow\n"])
def test_with_no_header_a_first_row_with_gaps_is_still_a_row(title, tmp_path):
    text = title + "NA,,1500\n" + HOUSES.to_csv(index=False, header=False)
    data = load(tmp_path, text, "3")
    assert data.table[:, -1].tolist() == [1500, *HOUSES.price]
    assert data.treatment["3"] == "the target, as a number"  # no title is counted as a row


def test_two_columns_under_the_names_that_pandas_gives(tmp_path):
    frame = HOUSES[["area", "price"]].set_axis([0, 1], axis=1)
    assert np.array_equal(load(tmp_path, frame, "1").table, frame)


def test_gaps_and_padding_among_dates(tmp_path):
    born = [" 2020-01-31 ", "NA", "2020-03-01", ""] * 25
    data = load(tmp_path, PETS.assign(born=born), features="born")
    np.testing.assert_array_equal(data.table[:4, 1], [1, np.nan, 3, np.nan])
    with pytest.raises(InputError, match=r"line 101, column born: '2020-02-31' is not a date"):
        load(tmp_path, PETS.assign(born=[*born[:-1], "2020-02-31"]))


@pytest.mark.parametrize("target", ["#sold", "sold #", "sellers'"])
def test_a_name_keeps_its_hashes_and_apostrophes(target, tmp_path):
    data = load(tmp_path, HOUSES.set_axis([2019, 2020, target], axis=1), target)
    assert (data.target_name, len(data.table)) == (target, 40)


@pytest.mark.parametrize("footer", [["count", "sum", "max"], ["mean", "std", "min", "max"]])
def test_a_footer_of_several_summaries_is_left_out(footer, tmp_path):
    text = pd.concat([HOUSES.rename("h{}".format), HOUSES.agg(footer)]).to_csv(index_label="house")
    assert np.array_equal(load(tmp_path, text, "price").table, HOUSES)


def test_an_indented_subtotal_is_refused(tmp_path):
    grades = ["Good", "Poor", "Fair", "  Subtotal", *["Good", "Poor"] * 18]
    with pytest.raises(InputError, match=r"line 5, column grade: 'Subtotal' marks a total"):
        load(tmp_path, HOUSES.set_axis(grades).to_csv(index_label="grade", quoting=2), "price")
