import pytest
from support import ROOT, run

from helpers.cli import apply
from helpers.errors import InputError
from helpers.settings import FLAG, Settings, file_text, project_root


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "notebooks" / "mine" / "old").mkdir(parents=True)
    (tmp_path / "settings.toml").write_text('birthday = "0101"\nquick = true\n')
    monkeypatch.chdir(tmp_path / "notebooks" / "mine" / "old")
    monkeypatch.setattr("os.environ", {})
    return tmp_path


def test_a_cell_beats_a_flag_beats_the_environment_beats_the_file(project, monkeypatch):
    assert (project_root(), Settings().birthday) == (project, "0101")
    monkeypatch.setenv("BIRTHDAY", "0202")
    assert Settings().birthday == "0202"
    monkeypatch.setenv(FLAG + "BIRTHDAY", "0303")
    assert Settings().birthday == "0303"
    own = Settings(birthday="0404")
    assert own.birthday == "0404" and "the others split by 0303" in own.notices[0]


def test_a_flag_switches_off_what_the_environment_switched_on(project, monkeypatch):
    monkeypatch.setenv("DEMO", "1")
    apply({"demo": False, "quick": False, "birthday": None})
    (project / "settings.toml").write_text('birthday = "0505"')  # as edited under JupyterLab
    assert (Settings().demo, Settings().quick, Settings().birthday) == (False, False, "0505")


@pytest.mark.parametrize(("inside", "used"), [(None, False), ("genomes", False), ("virus", True)])
def test_a_data_variable_never_acts_unnoticed(project, monkeypatch, inside, used):
    if inside:
        (project / "elsewhere" / inside).mkdir(parents=True)
    monkeypatch.setenv("DATA", str(project / "elsewhere"))
    settings = Settings()
    assert settings.folder("") == project / ("elsewhere" if used else "data")
    assert ("Using DATA=" if used else "is ignored") in settings.notices[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("birthday = 0704", "line 1"),
        ("birtday = '0704'", "'birtday' is not"),
        ("quick = 'x'", "1 or 0"),
    ],
)
def test_a_bad_file_names_the_cause(project, text, message):
    (project / "settings.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        Settings()


def test_init_writes_the_settings_that_it_is_given(tmp_path, monkeypatch):
    run(tmp_path, "init", ".", "--birthday", "0704", "--quick", "--target", 'a "b" \\ é')
    monkeypatch.chdir(tmp_path)
    settings = Settings()
    assert (settings.birthday, settings.quick, settings.target) == ("0704", True, 'a "b" \\ é')


def test_our_own_file_lists_every_setting():
    listed = (ROOT / "settings.toml").read_text("utf-8")
    assert all(line in listed for line in file_text({}).splitlines() if line.endswith("."))
