"""The boxes in which a study's plan is typed. A figure follows the current rule until the user types their own."""

from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from cutline import metrics as m
from cutline.analyses.validate.plan_start import starting_figures
from cutline.dashboard.controls.menus import bound_menu
from cutline.dashboard.controls.widgets import bound, typed_number
from cutline.study import Study
from cutline.words import Vocabulary, as_typed, exact, in_sentence

_SET_BY_USER = "goal-size-"  # begins the keys, which the tab keeps, of what the user has set

# Figures go by the names of the fields of `m.Plan`. `_worded` fills the blanks of any label.
_LABELS = {
    "prevalence": "{Prevalence}",
    "power": "Power",
    "half_width": "Half-width, ±",
    "sensitivity": "Expected {sensitivity}",
    "min_sensitivity": "Minimum {sensitivity}",
    "specificity": "Expected {specificity}",
    "min_specificity": "Minimum {specificity}",
    "auc": "Expected ROC area",
    "min_auc": "Minimum ROC area",
    "other_auc": "The other test's area",
    "correlation": "Correlation of the areas",
    "other_sensitivity": "The other's {sensitivity}",
    "only_other": "{phrases.only_other_box}",
    "equivocal": "Equivocal",
    "equivocal_events": "Equivocal among events",
    "max_equivocal": "Equivocal at most",
    "groups": "Groups, each judged alone",
}
_MEANING_WHEN_EMPTY = {"only_other": "As if independent", "max_equivocal": "No limit", "equivocal_events": "The same"}
_USUAL_FIGURES = {"power": m.Plan.power, "correlation": m.Plan.correlation, "half_width": 0.05}
_FROM_THE_RULE = {"sensitivity", "specificity", "auc"}
_EXPECTED_RESULTS = {*_FROM_THE_RULE, "other_auc", "other_sensitivity"}  # no two subjects take the same set of these
_TARGETS = {"min_sensitivity", "min_specificity", "min_auc", "max_equivocal"}  # only a plan for power has any
_MOST_GROUPS = 100


@dataclass(frozen=True)
class PlanSubject:
    """What a study can be planned for, and the figures that this takes."""

    name: str
    label: str
    figures: tuple[str, ...]

    @property
    def is_area(self) -> bool:
        """Whether it is an ROC area, or two."""
        return "auc" in self.figures

    @property
    def is_one_rule(self) -> bool:
        """Whether it is one rule's measures, so that equivocal results and groups come into it."""
        return not self.is_area and "other_sensitivity" not in self.figures


@dataclass(frozen=True)
class PlanAim:
    """What the study must be large enough for."""

    name: str
    label: str


_SUBJECTS = (
    PlanSubject(
        "both", "{Sensitivity} and {specificity}", ("sensitivity", "min_sensitivity", "specificity", "min_specificity")
    ),
    PlanSubject("sensitivity", "{Sensitivity}", ("sensitivity", "min_sensitivity")),
    PlanSubject("specificity", "{Specificity}", ("specificity", "min_specificity")),
    PlanSubject("auc", "ROC area", ("auc", "min_auc")),
    PlanSubject("two_areas", "Two tests: ROC areas", ("auc", "other_auc", "correlation")),
    PlanSubject("two_sensitivities", "{phrases.two_sensitivities}", ("sensitivity", "other_sensitivity", "only_other")),
)
POWER = PlanAim("power", "Power")
_PRECISION = PlanAim("precision", "Precision")
_AMONG_ANSWERS = PlanAim("among_answers", "Precision among answers")

Choice = TypeVar("Choice", PlanSubject, PlanAim)


def _worded(vocabulary: Vocabulary, label: str) -> str:
    """A label in a study's words. A blank with a capital is for a name that opens the label."""
    sensitivity, specificity = map(vocabulary.short_label, m.headline_measures(has_middle=False))
    return label.format(
        phrases=vocabulary.phrases,
        Prevalence=vocabulary.label("prevalence"),
        Sensitivity=sensitivity,
        Specificity=specificity,
        sensitivity=in_sentence(sensitivity),
        specificity=in_sentence(specificity),
    )


def _user_text(key: str) -> str | None:
    """What the user has set under this key, or None if they have not touched it."""
    text: str | None = st.session_state.get(_SET_BY_USER + key)
    return text


def _set_user_text(key: str, text: str) -> None:
    st.session_state[_SET_BY_USER + key] = text.strip()


@dataclass(frozen=True)
class _FigureBox:
    """The box for one figure, in a plan that is or is not for an ROC area."""

    name: str
    is_for_area: bool

    @property
    def key(self) -> str:
        """The box's key. A half-width has other units for an area, so it is kept apart."""
        return "half_width_of_area" if self.is_for_area and self.name == "half_width" else self.name

    @property
    def is_percent(self) -> bool:
        if self.name == "groups":
            return False
        return not self.is_for_area or self.name in ("prevalence", "power")

    def text_of(self, value: float | None) -> str:
        if value is None:
            return ""
        return as_typed(value) if self.is_percent else exact(value)

    def value_of(self, text: str, vocabulary: Vocabulary) -> float:
        label = _worded(vocabulary, _LABELS[self.name])
        if self.name == "groups":
            number = typed_number(text, label, 1, _MOST_GROUPS)
            return int(number) if number.is_integer() else number
        whole = 100 if self.is_percent else 1
        return m.without_noise(typed_number(text, label, 0, whole) / whole, 1)

    def draw(self, start: float | None, vocabulary: Vocabulary) -> str:
        """Draw the box and return its text. Emptied, it goes back to `start`, unless empty has a meaning."""
        text = _user_text(self.key)
        if text is None or not (text or self.name in _MEANING_WHEN_EMPTY):
            text = self.text_of(start)
        label = _worded(vocabulary, _LABELS[self.name])
        if self.is_percent:
            label += " (%)"
        apply = partial(_set_user_text, self.key)
        placeholder = _MEANING_WHEN_EMPTY.get(self.name)
        bound(st.text_input, label, f"size-{self.key}", text, apply, width=220, placeholder=placeholder)
        return text


@dataclass(frozen=True)
class TypedPlan:
    """A plan as it stands in the boxes, with each figure's text by its name."""

    subject: PlanSubject
    aim: PlanAim
    texts: dict[str, str]
    vocabulary: Vocabulary

    def read(self) -> m.Plan:
        """The plan that the texts state. A text or a plan that makes no sense is an `InputError`."""
        figures: dict[str, Any] = {}
        for name, text in self.texts.items():
            if text.strip():
                figures[name] = _FigureBox(name, self.subject.is_area).value_of(text, self.vocabulary)
        try:
            return m.Plan(**figures, among_answers=self.aim is _AMONG_ANSWERS)
        except m.PlanError as error:
            nouns = {key: self.vocabulary.noun(key) for key in m.headline_measures(has_middle=False)}
            raise m.InputError(error.template.format(prevalence=self.vocabulary.phrases.prevalence, **nouns)) from None

    @property
    def follows_the_rule(self) -> bool:
        """Whether any expected result is still the current rule's own."""
        return any(name in _FROM_THE_RULE and not _user_text(name) for name in self.texts)


def draw(study: Study) -> TypedPlan:
    """Draw the boxes for the subject, the aim and the figures that those take, and return what they hold."""
    subject = _choice_box(study, "Plan for", "question", _SUBJECTS)
    aims = (POWER, _PRECISION, _AMONG_ANSWERS) if subject.is_one_rule else (POWER, _PRECISION)
    aim = _choice_box(study, "Aim", "aim", aims)
    start = _USUAL_FIGURES | starting_figures(study, aim is _AMONG_ANSWERS)
    if _user_text("equivocal"):
        del start["equivocal_events"]  # the rule's would not go with a typed rate
    names = _figures_to_ask(study, subject, aim)
    texts = {name: _FigureBox(name, subject.is_area).draw(start.get(name), study.vocabulary) for name in names}
    return TypedPlan(subject, aim, texts, study.vocabulary)


def _choice_box(study: Study, label: str, key: str, choices: tuple[Choice, ...]) -> Choice:
    chosen = next((choice for choice in choices if choice.name == _user_text(key)), choices[0])
    labelled = {_worded(study.vocabulary, choice.label): choice for choice in choices}
    bound_menu(
        st.selectbox, label, f"size-{key}", chosen, lambda new: _set_user_text(key, new.name), labelled, width=220
    )
    return chosen


def _figures_to_ask(study: Study, subject: PlanSubject, aim: PlanAim) -> list[str]:
    names = list(subject.figures)
    if subject.is_one_rule:
        names += ["equivocal", "max_equivocal"]
    if aim is POWER:
        names = ["prevalence", "power", *names]
    else:
        names = ["prevalence", "half_width", *(name for name in names if name not in _TARGETS)]
    if aim is _AMONG_ANSWERS:
        names.append("equivocal_events")
    has_groups = study.rule.by_group or _user_text("groups") not in (None, "", "1")
    if subject.is_one_rule and has_groups:
        names.append("groups")
    return names


def fill_with(plan: m.Plan) -> None:
    """Put a plan in the boxes, as if the user had typed it."""
    figures = asdict(plan)
    expected = {name for name in _EXPECTED_RESULTS if figures[name]}
    subject = next(subject for subject in _SUBJECTS if _EXPECTED_RESULTS & set(subject.figures) == expected)
    _set_user_text("question", subject.name)
    _set_user_text("aim", _aim_of(plan).name)
    for name in _LABELS:
        box = _FigureBox(name, subject.is_area)
        _set_user_text(box.key, box.text_of(figures[name]))


def _aim_of(plan: m.Plan) -> PlanAim:
    if plan.among_answers:
        return _AMONG_ANSWERS
    return _PRECISION if plan.half_width else POWER


def has_typed_figures() -> bool:
    """Whether the user has typed any figure of their own."""
    return any(_user_text(key) for key in _figure_keys())


def forget_typed_figures() -> None:
    """Let every figure follow the rule again."""
    for key in _figure_keys():
        st.session_state.pop(_SET_BY_USER + key, None)


def _figure_keys() -> list[str]:
    return [*_LABELS, _FigureBox("half_width", is_for_area=True).key]
