"""The code that the table viewer copies must give the rows that it shows."""

import random

import pandas as pd
import pytest

import jarlab
from jarlab.errors import InvalidParams
from jarlab.viewers.filters import Order, as_code, chosen_rows, kind_of
from jarlab.viewers.rowsets import named, of_frame, table_names

FILTERS = {
    "text": ["o", "ZOO.", "(", "=static", "'\"\\", ".*"],
    "number": ["3", ">10", "<=4.5", "!=0", "=-1"],
    "boolean": ["true", "F"],
    "other": ["a", "[]"],
}


def agree(rows, variables, chance):
    table, labels = rows.table, rows.labels or rows.table.column_names
    for _ in range(12):
        columns = chance.sample(range(table.num_columns), chance.randint(0, 2))
        filters = {at: chance.choice(FILTERS[kind_of(table.column(at))]) for at in columns}
        order = chance.choice([None, Order(chance.randrange(table.num_columns), chance.random() < 0.5)])
        code = as_code("frame", table, labels, filters, order)
        assert list(eval(code, {"frame": eval(rows.code, variables)}).index) == list(
            chosen_rows(table, filters, order)
        ), code


@pytest.mark.parametrize("name", table_names())
def test_every_table(zoo, name):
    agree(named(zoo, name)(), {"jarlab": jarlab}, random.Random(name))


@pytest.mark.parametrize("seed", range(8))
def test_a_frame_of_many_types(seed):
    frame = pd.DataFrame(
        {
            "it's": ["Zoo.a", None, "static", "(o"],
            7: [3.0, float("nan"), 11.5, 0.0],
            "count": pd.array([None, 3, 0, -1], "Int64"),
            "flag": [True, False, False, True],
            "list": [["a"], [], None, ["b"]],
            "when": pd.to_datetime(["2020-01-02", None, "2019-03-04", "2021-05-06"]),
        },
        index=pd.Index(list("wxyo"), name="key"),
    )
    agree(of_frame(frame, None)(), {"df": frame}, random.Random(seed))


def test_a_filter_that_fits_no_number_says_what_would(zoo):
    table = zoo.arrow("calls")
    with pytest.raises(InvalidParams, match="offset holds numbers"):
        chosen_rows(table, {table.column_names.index("offset"): "many"}, None)
