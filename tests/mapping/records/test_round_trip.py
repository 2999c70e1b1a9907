"""Whatever a program writes in a standard format comes back as it went in."""

import csv
import io
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from linkcrawl.analysis.mapping.records import RecordSource, load_records
from linkcrawl.analysis.mapping.records.cells import cell_text, column_text
from linkcrawl.pipelines.errors import InputError

NAMES = st.text("ab é,;|\t\"'\n", min_size=1, max_size=8).filter(str.strip)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(NAMES, min_size=1, max_size=6), st.sampled_from(",;\t|"), st.integers(0, 2))
def test_csv_module_output_is_read_back(tmp_path_factory, names, delimiter, title_rows):
    text = io.StringIO()
    rows = [["Staff"]] * title_rows + [["id", "name"], *enumerate(names)]
    csv.writer(text, delimiter=delimiter).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    path.write_bytes(text.getvalue().encode())
    records = load_records(RecordSource(str(path), "name"))
    assert list(records.names) == [" ".join(name.split()) for name in names]


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.one_of(st.text('a \\N="\u0301\u00a0', max_size=4), st.just([]), st.none())))
def test_the_quick_look_at_a_column_misses_nothing(values):
    assert list(column_text(values)) == [cell_text(value) for value in values]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*',;\t|"\r\n\x00 [{', "id", "name", "Ann"]), max_size=25))
def test_any_text_gives_records_or_a_message(tmp_path_factory, parts):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes("".join(parts).encode())
    for column in None, "name":
        with suppress(InputError):
            records = load_records(RecordSource(path, column))
            assert all(records.names) and len(set(records.ids)) == len(records.names)
