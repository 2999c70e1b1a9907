import pytest

from linkcrawl.analysis.mapping.index.cache import MAX_ENTRIES, open_catalogue
from linkcrawl.analysis.mapping.records import RecordSource


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text("id,name,also,town\n007,Ilse Varnholt,Ilse Quill,Ansel\n8,Noor Jorsen,,\n")
    return RecordSource(str(path), "name", alias_column="also", context=("town",))


def found(catalogue, text):
    return [catalogue.records.ids[row] for row in catalogue.find([text], 5)[0]]


def test_a_second_run_uses_the_saved_index(tmp_path, source):
    first, was_cached = open_catalogue(source, "auto", tmp_path / "cache")
    second, is_cached = open_catalogue(source, "auto", tmp_path / "cache")
    assert (was_cached, is_cached) == (False, True)
    assert found(second, "Quill, Ilse") == found(first, "Quill, Ilse") == ["007"]
    assert (second.domain.kind, list(second.records.context["town"])) == ("person", ["Ansel", ""])


def test_a_changed_file_replaces_its_index(tmp_path, source):
    open_catalogue(source, "auto", tmp_path / "cache")
    path = tmp_path / "people.csv"
    path.write_text(path.read_text().replace("Noor Jorsen", "Mira Tolland"))
    catalogue, cached = open_catalogue(source, "auto", tmp_path / "cache")
    assert (cached, found(catalogue, "Mira Tolland")) == (False, ["8"])
    assert len(list((tmp_path / "cache").iterdir())) == 1


def test_another_kind_has_its_own_index(tmp_path, source):
    open_catalogue(source, "person", tmp_path / "cache")
    catalogue, cached = open_catalogue(source, "title", tmp_path / "cache")
    assert (cached, catalogue.domain.kind) == (False, "title")


@pytest.mark.parametrize("name", ["facts.json", "records.arrow", "keys.npy", "rows.npy"])
@pytest.mark.parametrize("kept", [0, 0.9])
def test_a_damaged_entry_is_built_again(tmp_path, source, name, kept):
    open_catalogue(source, "auto", tmp_path / "cache")
    (path,) = (tmp_path / "cache").glob(f"*/{name}")
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    catalogue, cached = open_catalogue(source, "auto", tmp_path / "cache")
    assert (cached, found(catalogue, "Noor Jorsen")) == (False, ["8"])
    assert open_catalogue(source, "auto", tmp_path / "cache")[1]


def test_a_cache_that_cannot_be_written_is_passed_over(tmp_path, source):
    catalogue, cached = open_catalogue(source, "auto", tmp_path / "people.csv" / "cache")
    assert (cached, found(catalogue, "Noor Jorsen")) == (False, ["8"])


def test_old_entries_go_and_nothing_else_does(tmp_path):
    (tmp_path / "cache" / "records-of-mine").mkdir(parents=True)
    for number in range(MAX_ENTRIES + 2):
        (path := tmp_path / f"{number}.csv").write_text("name\nNoor Jorsen\n")
        open_catalogue(RecordSource(str(path), "name"), "auto", tmp_path / "cache")
    assert len(list((tmp_path / "cache").iterdir())) == MAX_ENTRIES + 1
    assert (tmp_path / "cache" / "records-of-mine").is_dir()
