import re

import numpy as np
import pytest
from pytest import approx

import linreg_lesson as ll
from linreg_lesson.lessons.l14_your_own_data import applied_exercises as applied
from linreg_lesson.tables.table import MAX_TEXT_MB, MAX_WORKBOOK_MB
from tests.lessons.latex import LatexEvaluator
from tests.lessons.lesson_source import LessonText, run_lesson

LESSON = "14_your_own_data"
TEXT = LessonText(LESSON)


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(LESSON)


@pytest.fixture(scope="module")
def raw_fit(lesson):
    return ll.ols("body (kg)", "brain (g)", data=lesson.mammals)


def test_mammal_statistics_match_the_prose(lesson, raw_fit):
    body = raw_fit.x
    TEXT.assert_contains(
        f"weights of {raw_fit.n} land mammals",
        f"hid {np.sum(body < 0.1 * body.max())} species",
        f"A shrew of {1000 * body.min():.0f} g and an elephant of {body.max() / 1000:.1f} tonnes",
        f"{raw_fit.n} land mammals, from {1000 * body.min():.0f} g "
        f"to {body.max() / 1000:.1f} tonnes",
        "All four are primates",
    )
    assert (round(raw_fit.r2, 2), round(lesson.fit.r2, 2)) == (0.87, 0.92)
    assert np.sort((body - body.mean()) ** 2)[-2:].sum() > 0.9 * raw_fit.n * body.var()
    largest_ratios = lesson.mammals.nlargest(4, "times predicted")["species"]
    assert set(largest_ratios) == {"Human", "Rhesus monkey", "Baboon", "Owl monkey"}


def test_slopes_without_the_most_influential_species_match_the_prose(lesson, raw_fit):
    for fit, species in ((raw_fit, "African elephant"), (lesson.fit, "Human")):
        row = fit.cooks_distance.argmax()
        assert lesson.mammals["species"][row] == species
        reduced_fit = ll.ols(np.delete(fit.x, row), np.delete(fit.y, row))
        TEXT.assert_contains(f"from {fit.slope:.2f} to {reduced_fit.slope:.2f}")


def test_report_values_match_the_fit(lesson):
    low, high = 10 ** lesson.fit.conf_int()[1]
    TEXT.assert_contains(
        f"{10**lesson.fit.slope:.1f} times as heavy (95% interval {low:.1f} to {high:.1f})"
    )
    assert lesson.fit.conf_int()[1, 1] < 0.85
    assert lesson.fit.cooks_distance.max() < 0.2
    TEXT.assert_contains("mammal weighs 20 kg")
    assert 16 < np.exp(np.ptp(lesson.fit.prediction_interval(np.log(20)))) < 17


def test_non_detect_is_rejected_and_its_exercise_uses_the_lesson_data(lesson):
    assert "'<0.5'" in lesson.printed
    TEXT.assert_contains("first with the non-detect set to 0, then with it set to 0.5")
    assert ll.check(
        "non_detect_slopes", [ll.ols(lesson.depth, [*lesson.detected, z]).slope for z in (0, 0.5)]
    )


def test_skip_example_names_the_most_influential_line(lesson, raw_fit):
    line = int(re.search(r"say line (\d+) of the file, add `skip=\[\1\]`", TEXT.prose)[1])
    table = ll.read_table(lesson.file, skip=[line], quiet=True)
    skipped = set(lesson.mammals["species"]) - set(table["species"])
    assert skipped == {lesson.mammals["species"][raw_fit.cooks_distance.argmax()]}


def test_file_size_limits_match_the_prose():
    TEXT.assert_contains(f"up to {MAX_TEXT_MB} MB, and a workbook up to {MAX_WORKBOOK_MB} MB")


def test_back_transformation_equations_hold(lesson):
    symbols = {
        "x": np.exp(lesson.fit.x),
        "y": np.exp(lesson.fit.y),
        r"\varepsilon": lesson.fit.residuals,
    }
    symbols |= {r"\beta_0": lesson.fit.intercept, r"\beta_1": lesson.fit.slope}
    for equation in TEXT.find_formula("The noise now multiplies").split(
        r"\quad\Longleftrightarrow\quad"
    ):
        ((left, right),) = LatexEvaluator(equation, symbols).parse_equations()
        assert left == approx(right)


@pytest.mark.parametrize("row", ["y on x", "y on log x", "log y on x", "log y on log x"])
def test_slope_interpretation_holds_on_each_scale(row):
    step, stated = TEXT.prose.split(f"| {row} |")[1].split("|")[:2]
    x = np.array([2.0, 2 * 3 if "factor" in step else 2 + 1])
    line = 1 + 0.7 * (np.log(x) if row.endswith("log x") else x)
    low, high = np.exp(line) if row.startswith("log y") else line
    value = LatexEvaluator(stated.split("$")[1], {r"\hat\beta_1": 0.7, "k": 3}).sum()
    assert value == approx(high / low if "factor" in stated else high - low)


@pytest.mark.slow
@pytest.mark.parametrize("library", ["Ours", "SciPy", "statsmodels", "scikit-learn"])
@pytest.mark.parametrize("kind", ["pandas", "NumPy"])
def test_library_comparison_snippets_reproduce_the_fit(lesson, library, kind):
    _, first, second = TEXT.prose.split(f"| {library} |")
    fit_expression, *results = (
        cell.strip(" `") for cell in first.split("|")[:1] + second.split("|")[:3]
    )
    namespace = {"ll": ll, "x": lesson.x, "y": lesson.y}
    if kind == "NumPy":
        namespace |= {"x": lesson.x.to_numpy(), "y": lesson.y.to_numpy()}
        results = [result.replace(".iloc", "") for result in results]
    design_pattern = r"`X` is `(.+?)`" if kind == "pandas" else r"leave out `.iloc` and use `(.+?)`"
    imports = re.findall(r"- `(.*?import .+?)`", TEXT.prose.split("these imports:")[1])
    exec(
        "\n".join(
            [*imports, f"X = {re.search(design_pattern, TEXT.prose)[1]}", f"f = {fit_expression}"]
        ),
        namespace,
    )
    for result, expected in zip(
        results, [lesson.fit.slope, lesson.fit.stderr[1], lesson.fit.r2], strict=True
    ):
        assert result == "none" or eval(result, namespace) == approx(expected)


def test_applied_exercise_solutions_match_the_prose(lesson):
    smallest, median, largest = extremes = applied.lot_extremes(lesson.normal)
    assert ll.check("lot_extremes", extremes)
    assert largest / median > 20
    assert 160 < largest / smallest < 170
    raw_distance, log_distance = influence = applied.lot_influence(lesson.normal)
    assert log_distance < 0.1 < 4 < raw_distance
    assert f"{len(lesson.normal):,}" in ll.check("lot_influence", influence).message
    TEXT.assert_contains("twice the lot", "the slope ± 2 robust standard errors")
    factors = applied.lot_factor_interval(lesson.normal)
    assert f"{np.mean(factors) - 1:.0%} more" in ll.check("lot_factor_interval", factors).message
    TEXT.assert_contains(
        f"from {smallest:,.0f} to {largest:,.0f} square feet, with a median of {median:,.0f}",
        f"a Cook's distance of {raw_distance:.1f}",
        f"On logs the largest is {log_distance:.2f}",
        f"about {np.mean(factors) - 1:.0%} more",
        f"(95% interval, {factors[0] - 1:.0%} to {factors[1] - 1:.0%})",
    )
    assert lesson.normal["lot_area"].corr(lesson.normal["area"]) > 0.2


@pytest.mark.parametrize("options", [{"x_scale": "log"}, {"group": "species"}])
def test_generated_code_overwrites_no_lesson_variable(lesson, options):
    explorable = ll.explore.own_data(lesson.DATA / "penguins.csv", **options)
    namespace = dict(vars(lesson))
    exec(explorable.code, namespace)
    assert [name for name, value in vars(lesson).items() if namespace[name] is not value] == []
    assert ll.check("brain_factor", 2 ** namespace["fit"].slope)
