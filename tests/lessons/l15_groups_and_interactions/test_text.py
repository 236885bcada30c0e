import re

import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import linreg_lesson as ll
from linreg_lesson.checks import get_registry
from linreg_lesson.notation import number
from tests.lessons.answers import get_expected_answer
from tests.lessons.lesson_source import LessonText, run_lesson

LESSON = "15_groups_and_interactions"
TEXT = LessonText(LESSON)


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(LESSON)


def make_symbols(lesson, fit, x):
    c, g = ((lesson.penguins.species == name).to_numpy(float) for name in ("Chinstrap", "Gentoo"))
    betas = {rf"\beta_{j}": b for j, b in enumerate(fit.coef)}
    return {**betas, "c": c, "g": g, "x": x.to_numpy(), "y": fit.y, r"\varepsilon": fit.residuals}


def test_indicator_fit_equals_two_sample_t_test(lesson):
    y0, y1 = (lesson.known.mass[lesson.male == d].to_numpy() for d in (0, 1))
    fit = lesson.by_sex
    symbols = {r"\bar y_0": y0.mean(), r"\bar y_1": y1.mean(), "n_0": len(y0), "n_1": len(y1)}
    symbols |= {r"\hat\beta_0": fit.intercept, r"\hat\beta_1": fit.slope, "s": fit.s2**0.5}
    TEXT.assert_formula_holds("is the male mean, and", symbols)
    TEXT.assert_formula_holds(
        "divided by its standard error is", symbols | {"t": stats.ttest_ind(y1, y0).statistic}
    )
    assert get_registry()["two_sample_t"].solution(y0, y1) == pytest.approx(fit.t[1])
    assert f"{fit.t[1]:.2f}" in get_registry()["two_sample_t"].praise
    low, high = fit.conf_int()[1]
    TEXT.assert_contains(
        f"Females average {y0.mean():,.0f} g, and males average {fit.slope:.0f} g more",
        f"from {low:.0f} to {high:.0f} g",
        f"males are {fit.slope:.0f} g heavier",
        f"the {fit.n} birds",
    )
    # LatexEvaluator ignores summation limits, so each sum is bound to its group's values.
    sums = {"SSE": np.sum((fit.y - 3000 - 500 * fit.x) ** 2), "b_0": 3000, "b_1": 500}
    sums |= {r"\sum (y_i - b_0)^2": np.sum((y0 - 3000) ** 2), "y_i": y1}
    TEXT.assert_formula_holds("two separate sums", sums)


def test_factor_coefficients_are_differences_from_baseline(lesson):
    adelie, chinstrap, gentoo = lesson.penguins.groupby("species").mass.mean()
    TEXT.assert_formula_holds(
        "$g$ for Gentoo.", make_symbols(lesson, lesson.by_species, lesson.penguins.flipper)
    )
    TEXT.assert_contains(
        f"the Adelie mean, {adelie:,.0f} g",
        f"Chinstraps average {chinstrap - adelie:.0f} g more",
        f"Gentoos average {gentoo - adelie:,.0f} g more",
    )
    assert lesson.by_species.p[1] > 0.5
    refitted = smf.ols("mass ~ C(species, Treatment('Gentoo'))", lesson.penguins).fit()
    assert get_expected_answer("gentoo_baseline") == pytest.approx(list(refitted.params))


def test_numeric_codes_mislead_and_island_factor_matches_anova(lesson):
    for order, sign in ([1, 2, 3], 1), ([3, 1, 2], -1):
        codes = dict(zip(["Adelie", "Chinstrap", "Gentoo"], order, strict=True))
        assert sign * ll.ols(lesson.penguins.species.map(codes), lesson.penguins.mass).slope > 0
    dream = lesson.penguins.mass[lesson.penguins.island == "Dream"].mean()
    assert get_expected_answer("mass_at_site_2") == pytest.approx(dream)
    assert 270 < lesson.mass_at_site_2 - dream < 280
    anova = stats.f_oneway(*(mass for _, mass in lesson.penguins.groupby("island").mass))
    assert ll.f_test(lesson.one_mean, lesson.by_island).statistic == pytest.approx(anova.statistic)
    assert (
        ll.f_test(lesson.by_species, ll.ols("mass ~ species + island", data=lesson.penguins)).p
        > 0.9
    )
    assert lesson.penguins.island[lesson.penguins.species == "Gentoo"].nunique() == 1


def test_pooled_and_within_species_slopes_have_opposite_signs(lesson):
    overall, within = lesson.one_line.slope, lesson.parallel.coef[1]
    TEXT.assert_formula_holds(
        "and $x$ bill length:", make_symbols(lesson, lesson.parallel, lesson.penguins.bill_length)
    )
    TEXT.assert_contains(
        f"a slope of {number(overall, 3)}, and parallel lines have a slope of +{within:.3f}",
        f"{-overall:.3f} mm *thinner*",
        f"{within:.3f} mm *deeper*",
    )
    for _, group in lesson.penguins.groupby("species"):
        assert ll.ols("bill_depth ~ bill_length", data=group).slope > 0.17
    columns = (
        lesson.penguins[name].to_numpy() for name in ("bill_length", "bill_depth", "species")
    )
    assert get_registry()["within_slope"].solution(*columns) == pytest.approx(within)


def test_interaction_model_equals_separate_fits(lesson):
    symbols, b = (
        make_symbols(lesson, lesson.line_each, lesson.penguins.flipper),
        lesson.line_each.coef,
    )
    TEXT.assert_formula_holds("and $x$ for flipper length,", symbols)
    lines = [
        ll.ols("mass ~ flipper", data=group) for _, group in lesson.penguins.groupby("species")
    ]
    TEXT.assert_formula_holds(
        "and collect terms:", symbols | {"E[y]": lines[1].predict(symbols["x"])}
    )
    gap = lines[2].predict(symbols["x"]) - lines[0].predict(symbols["x"])
    assert TEXT.evaluate_formula("The gap between them is", symbols, inline=True) == pytest.approx(
        gap
    )
    assert get_expected_answer("gentoo_line") == pytest.approx(list(lines[2].coef))
    adelie, chinstrap, gentoo = (line.slope for line in lines)
    TEXT.assert_contains(
        f"about {gentoo:.0f} g per mm, and the others are about {adelie:.0f} and {chinstrap:.0f}",
        f"The Adelie slope is {b[1]:.1f} g per mm. The Chinstrap slope is {b[4]:.1f} more",
        f"the Gentoo slope is {b[5]:.1f} more",
    )
    test = ll.f_test(ll.ols("mass ~ flipper + species", data=lesson.penguins), lesson.line_each)
    assert (round(test.statistic, 3), test.df, round(test.p, 4)) == (5.532, (2, 336), 0.0043)
    assert (
        ll.f_test(
            lesson.parallel, ll.ols("bill_depth ~ bill_length * species", data=lesson.penguins)
        ).p
        > 0.5
    )
    crossing = get_expected_answer("lines_cross_at")
    assert lines[0].predict(crossing) == pytest.approx(lines[2].predict(crossing))
    assert crossing < lines[2].x.min() == 203


def test_centring_changes_only_intercept_and_main_effects(lesson):
    raw, centred = lesson.line_each.coef, lesson.centred.coef
    assert lesson.centred.fitted == pytest.approx(lesson.line_each.fitted)
    assert centred[[1, 4, 5]] == pytest.approx(raw[[1, 4, 5]])
    TEXT.assert_contains(
        f"main effect {number(raw[3], 0)} g",
        f"is {-raw[3]:,.0f} g below the Adelie line. At 205 mm it is {centred[3]:.0f} g above",
        f"weighs {centred[0]:,.0f} g on average",
        f"weighs {centred[3]:.0f} g more",
    )
    ranges = lesson.penguins.groupby("species").flipper
    assert ranges.min().max() < 205 < ranges.max().min()
    at_210 = f"= {raw[3] + 210 * raw[5]:.0f} g"
    assert at_210 in get_registry()["move_the_centre"].choices["The main effect of Gentoo"]


def test_conclusion_matches_expected_answers(lesson):
    means = lesson.known.groupby(["sex", "species"]).mass.mean()
    gaps = means["male"] - means["female"]
    assert get_expected_answer("sex_gaps") == pytest.approx(list(gaps))
    f = get_expected_answer("sex_gap_f")
    TEXT.assert_contains(
        "by {:.0f} g in Adelies, {:.0f} g in Chinstraps and {:.0f} g in Gentoos".format(*gaps),
        f"F = {f:.1f} on 2 and {len(lesson.known) - 6} degrees of freedom",
        f"p = {stats.f.sf(f, 2, len(lesson.known) - 6):.4f}",
        "or by {:.0%}, {:.0%} and {:.0%}".format(*get_expected_answer("sex_ratios") - 1),
    )


def test_changing_baseline_compares_gentoo_with_chinstrap(lesson):
    (term,) = re.findall(r"the same term is written `(.+?)`", TEXT.prose)
    expected = smf.ols(f"mass ~ {term}", lesson.penguins).fit()
    assert lesson.from_chinstrap.conf_int() == pytest.approx(expected.conf_int().to_numpy())
    assert lesson.from_chinstrap.fitted == pytest.approx(lesson.by_species.fitted)
    _, chinstrap, gentoo = lesson.penguins.groupby("species").mass.mean()
    assert f"Gentoo minus Chinstrap: {gentoo - chinstrap:.0f} g" in lesson.printed


def test_island_coefficients_depend_on_adelies_alone(lesson):
    TEXT.assert_contains("Only Adelies live on all three, so the finding is that *Adelies*")
    penguins = lesson.penguins
    assert penguins.groupby("species").island.nunique().tolist() == [3, 1, 1]
    adelie_fit = ll.ols("mass ~ island", data=penguins[penguins.species == "Adelie"])
    full_fit = ll.ols("mass ~ species + island", data=penguins)
    assert full_fit.coef[3:] == pytest.approx(adelie_fit.coef[1:])
    assert adelie_fit.p[1:].min() > 0.5


def test_sex_explains_most_of_within_species_bill_slope(lesson):
    slope, pooled_slope = lesson.same_sex.coef[1], lesson.parallel.coef[1]
    TEXT.assert_contains(
        f"still positive, but it is only {slope:.3f}. About two thirds of the {pooled_slope:.3f}"
    )
    assert 1 - slope / pooled_slope == pytest.approx(2 / 3, abs=0.02)
    interaction_fit = ll.ols("bill_depth ~ bill_length + species * sex", data=lesson.known)
    assert min(fit.conf_int()[1, 0] for fit in (lesson.same_sex, interaction_fit)) > 0
    means = lesson.known.groupby(["sex", "species"])[["bill_length", "bill_depth"]].mean()
    assert (means.loc["male"] > means.loc["female"]).all(axis=None)


def test_flipper_interaction_is_not_significant_given_sex(lesson):
    parallel_fit = ll.ols("mass ~ flipper + species", data=lesson.penguins)
    unadjusted_p = ll.f_test(parallel_fit, lesson.line_each).p
    adjusted_p = ll.f_test(lesson.shared_slope, lesson.own_slopes).p
    TEXT.assert_contains(f"The p-value rises from {unadjusted_p:.3f} to {adjusted_p:.2f}")
    assert unadjusted_p < 0.05 < adjusted_p


def test_only_chinstrap_sex_gap_differs_significantly(lesson):
    grams, logs = (
        smf.ols(f"{response} ~ sex * species", lesson.known).fit()
        for response in ("mass", "np.log(mass)")
    )
    gentoo, chinstrap = (f"sex[T.male]:species[T.{name}]" for name in ("Gentoo", "Chinstrap"))
    low, high = grams.conf_int().loc[gentoo]
    TEXT.assert_contains(
        "cannot rank Gentoos and Adelies",
        f"the Gentoo gap is larger by {grams.params[gentoo]:.0f} g",
        f"runs from {number(low, 0)} to {high:.0f} g",
        f"p = {grams.pvalues[gentoo]:.2f} in grams, and {logs.pvalues[gentoo]:.2f} in logs",
        "the Chinstrap gap is smaller than the other two",
    )
    assert min(grams.pvalues[gentoo], logs.pvalues[gentoo]) > 0.05
    assert (
        grams.conf_int().loc[chinstrap, 1] < 0 < grams.t_test([0, 0, 0, 0, -1, 1]).conf_int()[0, 0]
    )


def test_numerical_interaction_changes_area_slope_with_quality(lesson):
    b = lesson.by_quality.coef
    symbols = {rf"\beta_{j}": coef for j, coef in enumerate(b)}
    symbols |= {name: lesson.houses[name].to_numpy() for name in "xz"}
    TEXT.assert_formula_holds("shows what the product does", symbols)
    TEXT.assert_contains(
        f"{1000 * b[1]:.0f} dollars at quality 6, and with {1000 * b[3]:.0f} dollars more"
    )
    curved_fit = ll.ols("price ~ x * z + I(x**2) + I(z**2)", data=lesson.houses)
    index = 1 + list(curved_fit.names).index("x:z")
    assert curved_fit.coef[index] > 2 * curved_fit.robust_stderr[index]


def test_interactions_depend_on_response_scale_and_largest_houses(lesson):
    log_fits = (ll.ols(f"log(mass) ~ flipper {op} species", data=lesson.penguins) for op in "+*")
    smaller_houses = lesson.houses[lesson.houses.area <= 4000]
    interaction = ll.ols("price ~ x * z", data=smaller_houses).coef[3]
    TEXT.assert_contains(
        f"on a log scale (p = {ll.f_test(*log_fits).p:.2f})",
        f"five houses of over 4,000 square feet, it is {1000 * interaction:.0f} dollars",
        "In a fit of `log(price)` the interaction is not positive",
    )
    assert len(lesson.houses) - len(smaller_houses) == 5
    assert ll.ols("log(price) ~ x * z", data=lesson.houses).coef[3] < 0


def test_species_differ_in_sex_ratio_at_centring_value(lesson):
    TEXT.assert_contains("near 205 mm, most Adelies are males and most Gentoos are females")
    is_near = lesson.known.flipper.between(200, 210)
    male_fraction = lesson.male[is_near].groupby(lesson.known.species).mean()
    assert male_fraction["Gentoo"] < 0.2 and male_fraction["Adelie"] > 0.8
