"""What a student calls: check, hint, solution and question."""

from string import ascii_lowercase

from .judging import NotAttempted, PlantedErrorRemains, describe_globals, judge_answer
from .note import Note, format_code_block, format_details, format_inline
from .registry import Exercise, Planted, Question, Wrong, get_exercise


def check(name: str, answer: object = ...) -> Note:
    """Report whether `answer` solves the exercise `name` and, if it does not, why."""
    item = get_exercise(name)
    if isinstance(item, Question):
        return _check_choice(item, answer)
    hint_prompt = f'For a hint, run `ll.hint("{name}")`.'
    try:
        judge_answer(item, answer)
    except NotAttempted:
        return Note("blank", "Replace each `...` with your own code, then run the cell again.")
    except PlantedErrorRemains:
        message = "Find what is wrong here, correct it, and run the cell."
        return Note("blank", message, hint_prompt=hint_prompt)
    except Wrong as error:
        return Note("wrong", describe_globals(answer) + str(error), hint_prompt=hint_prompt)
    return Note("right", item.praise)


def _check_choice(item: Question, answer: object) -> Note:
    explanations = dict(zip(ascii_lowercase, item.choices.values(), strict=False))
    letter = answer.strip(" ().").lower() if isinstance(answer, str) else ""
    if letter not in explanations:
        status = "blank" if answer is ... else "wrong"
        return Note(status, f'Answer with a letter in quotes, from "a" to "{max(explanations)}".')
    return Note("right" if letter == item.answer else "wrong", explanations[letter])


def hint(name: str) -> Note:
    """Show the first hint for the exercise `name`, with any further hints collapsed."""
    item = get_exercise(name)
    if not isinstance(item, Exercise):
        return Note("hint", "Open the choice that you believe: each one explains itself.")
    planted_messages: list[str] = [key for key in item.mistakes if isinstance(key, Planted)]
    first, *rest = [*item.hints] + planted_messages
    nested_html = ""
    for later_hint in reversed(rest):
        nested_html = format_details("Another hint", format_inline(later_hint) + nested_html)
    return Note("hint", first, nested_html, "\n".join(rest))


def solution(name: str) -> Note:
    """Show the solution of the exercise `name`: the code that the checker runs."""
    item = get_exercise(name)
    if isinstance(item, Question):
        return Note("solution", f"({item.answer}) {_check_choice(item, item.answer).message}")
    source = item.get_solution_source()
    return Note("solution", "", format_code_block(source), source)


def question(name: str) -> Note:
    """Ask a concept question. Clicking a choice opens its explanation."""
    item = get_exercise(name)
    if not isinstance(item, Question):
        raise ValueError(f'{name!r} is a coding exercise: use ll.check("{name}", answer).')
    html_choices, text_choices = [], []
    for letter, choice in zip(ascii_lowercase, item.choices, strict=False):
        summary = f'<span class="linreg-letter">({letter})</span> {format_inline(choice)}'
        html_choices.append(format_details(summary, _check_choice(item, letter)._repr_html_()))
        text_choices.append(f"({letter}) {choice}")
    return Note("question", item.prompt, "".join(html_choices), "\n".join(text_choices))
