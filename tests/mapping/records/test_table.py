from pathlib import Path

import numpy as np
import pandas
import polars
import pyarrow as pa
import pytest

from linkcrawl.analysis.mapping.records import Records, RecordSource
from linkcrawl.pipelines.errors import InputError


@pytest.mark.parametrize("gap", [None, float("nan"), np.float32("nan"), pandas.NA, pandas.NaT, " "])
def test_rows_without_a_name_are_left_out_and_other_gaps_are_blank(gap):
    records = Records.of([gap, "Grace Kim"], aliases=["x", gap], context={"city": ["y", gap]})
    columns = records.ids, records.names, records.aliases, records.context["city"]
    assert [list(column) for column in columns] == [["2"], ["Grace Kim"], [""], [""]]
    assert records.notes == ("Left out 1 row without a name.",)


@pytest.mark.parametrize("table", [dict, pandas.DataFrame, polars.DataFrame, pa.table])
def test_numbers_become_text(table):
    frame = table({"name": ["Ann", None, "Bo"], "id": [7, None, 9]})
    records = Records.of(frame["name"], ids=frame["id"])
    assert list(zip(records.ids, records.names, strict=True)) == [("7", "Ann"), ("9", "Bo")]


@pytest.mark.parametrize(
    ("names", "others", "cause"),
    [
        ("Ann", {}, "not str"),
        (pandas.DataFrame({"name": ["Ann"]}), {}, "not DataFrame"),
        ([None], {}, "no names"),
        (["Ann", "Bo"], {"ids": [1]}, "`ids` has 1"),
        (["Ann", "Bo"], {"ids": [1, "1"]}, "duplicate ids"),
        (["Ann"], {"ids": [None]}, "empty for 'Ann'"),
        (["Ann"], {"context": ["Oslo"]}, "columns by name"),
    ],
)
def test_mistakes_name_their_cause(names, others, cause):
    with pytest.raises(InputError, match=cause):
        Records.of(names, **others)


@pytest.mark.parametrize("context", ["city", ["city"]])
def test_a_source_takes_a_path_and_a_bare_context(context):
    assert RecordSource(Path("a.csv"), context=context) == RecordSource("a.csv", context=("city",))
