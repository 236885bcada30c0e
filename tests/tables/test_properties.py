"""A random table with sentinels, summaries or comments added gives the clean fit or a question."""

import numpy as np
import pandas as pd
import pytest

import linreg_lesson as ll
from linreg_lesson.tables import AmbiguousTableError

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Left out")]
SEEDS = range(100)
LABELS = ["Total", "Mean", "Summe", "Yhteensä", "合計", "Итого", "All ponds", ""]


def make_clean_table(rng):
    row_count, decimal_places = rng.choice([6, 10, 25, 80, 300]), rng.randint(3)
    x = rng.choice([rng.uniform, rng.normal, rng.gamma])(3, 40, row_count).round(decimal_places)
    y = (rng.uniform(-2, 2) * x + rng.normal(50, 20, row_count)).round(decimal_places)
    ponds = [
        f"P{k}"
        for k in (range(row_count) if rng.rand() < 0.5 else np.arange(row_count) * 2 // row_count)
    ]
    table = pd.DataFrame({"pond": ponds, "x": x, "y": y, "z": rng.poisson(30, row_count)})
    return table.convert_dtypes().astype(object).iloc[:, : rng.choice([3, 4])]


def make_summary_row(rows, statistic, rng):
    numbers = rows.iloc[:, 1:].astype(float).agg(statistic).round(rng.choice([2, 3, 6]))
    return pd.DataFrame([[rng.choice(LABELS), *numbers]], columns=rows.columns)


def insert_sentinels(table, rng):
    for sentinel in rng.choice([-9999, -7777, 99999, -999999, 8888, -9999.9], 2):
        row = table.iloc[[0]].assign(**{rng.choice(["x", "y"]): sentinel})
        index = rng.randint(len(table))
        table = pd.concat([table[:index], row, table[index:]])
    return table


def append_summaries(table, rng):
    statistic_sets = [
        ["sum"],
        ["mean"],
        ["mean", "std"],
        ["sum", "mean", "sem"],
        ["min", "max", "mean"],
    ]
    statistic_sets += [["std"], ["count", "mean", "std"]]
    return pd.concat(
        [
            table,
            *(
                make_summary_row(table, statistic, rng)
                for statistic in statistic_sets[rng.randint(7)]
            ),
        ]
    )


def insert_subtotals(table, rng):
    halves, statistic = (
        [table[: len(table) // 2], table[len(table) // 2 :]],
        rng.choice(["sum", "mean"]),
    )
    parts = [part for half in halves for part in (half, make_summary_row(half, statistic, rng))]
    return pd.concat([*parts, make_summary_row(table, statistic, rng)])


def format_csv(table, rng, preamble=()):
    sep = rng.choice([",", ";", "\t"])
    return "".join(f"{line}\n" for line in preamble) + table.to_csv(index=False, sep=sep)


def test_clean_table_is_read_unchanged_without_questions(read_content, capsys):
    for seed in SEEDS:
        table = make_clean_table(rng := np.random.RandomState(seed))
        assert (
            read_content(format_csv(table, rng)).to_numpy().tolist() == table.to_numpy().tolist()
        ), seed
        assert not capsys.readouterr().out, seed


@pytest.mark.parametrize(
    "corrupt", [insert_sentinels, append_summaries, insert_subtotals, lambda t, _: t]
)
def test_corrupted_table_gives_the_clean_fit_with_first_choices(read_content, corrupt):
    for seed in SEEDS:
        table = make_clean_table(rng := np.random.RandomState(seed))
        prefix = rng.choice(["#", "%", "//"])
        preamble = [
            f"{prefix} 3 ponds, 2021; 12\t4",
            f"{prefix} 5 6 7",
            "Pond survey, May 2021",
            "",
        ]
        text, arguments = format_csv(corrupt(table, rng), rng, preamble[rng.randint(5) :]), {}
        try:
            fit = ll.ols("x", "y", data=read_content(text))
        except AmbiguousTableError as error:
            for question in error.questions:
                arguments = question.apply_choice(next(iter(question.choices)), arguments)
            fit = ll.ols("x", "y", data=read_content(text, **arguments))
        assert fit.slope == pytest.approx(ll.ols("x", "y", data=table).slope), seed
