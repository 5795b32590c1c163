"""A whole rule as steps of expressions, from its cells to its call. SQL and the sheet are both written from this."""

import ast

from cutline import metrics as m
from cutline.cells.dates import as_date
from cutline.cells.score_cells import ROUNDING
from cutline.study.scores.arithmetic import AS_GOOD_AS_INFINITE

from .cell_steps import read_column
from .expressions import Branch, Choice, Comparison, Expression, Sign, Step, applied, combined
from .formula_steps import FormulaSteps, extreme
from .portable_columns import DateColumn
from .portable_rule import PortableRule
from .portable_scores import FormulaScore, ModelScore, PortableScore, RecalibratedScore
from .step_list import StepList, compared_once_rounded

_LEAST_LOG_ODDS = -700.0  # below about -709, the exponential overflows


class Working:
    """The steps of one rule, and the expression of its `call`. `always_takes_text` is for cells that people type."""

    def __init__(self, portable: PortableRule, always_takes_text: bool = False) -> None:
        self._portable = portable
        self._always_takes_text = always_takes_text
        self._steps = StepList()
        self._values: dict[PortableScore, Step] = {}
        self.score = self.value_of(portable.score)
        self.call = Choice(((applied("is lacking", self.score), None),), self._call_by_group())
        self.steps = self._steps.steps

    # Scores

    def value_of(self, score: PortableScore) -> Step:
        """The step that has the value of a score or a column."""
        if score not in self._values:
            self._values[score] = self._work_out(score)
        return self._values[score]

    def _work_out(self, score: PortableScore) -> Step:
        match score:
            case FormulaScore():
                return self._formula(score)
            case ModelScore():
                return self._steps.add(score.name, self._risk(score.name, self._model_log_odds(score)))
            case RecalibratedScore():
                return self._recalibrated(score)
        return read_column(self._steps, score, self._always_takes_text)

    def _formula(self, score: FormulaScore) -> Step:
        formula = score.formula
        inputs = [self.value_of(term) for term in score.inputs]
        variables = dict(zip(map(formula.variable, formula.terms), inputs, strict=True))
        tree = ast.parse(formula.expression, mode="eval").body
        value = self._steps.add(score.name, FormulaSteps(self._steps, score.name, variables).expression(tree))
        is_finite = Comparison(applied("abs", value), "<", AS_GOOD_AS_INFINITE)
        return self._steps.add(f"{score.name}, if it is finite", Choice(((is_finite, value),)))

    def _model_log_odds(self, model: ModelScore) -> Expression:
        log_odds: Expression = model.intercept
        for score, coefficient, floor in zip(model.inputs, model.coefficients, model.floors, strict=True):
            term: Expression = self.value_of(score)
            if floor is not None:
                term = applied("ln", extreme([term, floor], ">="))
            if coefficient != 1:
                term = combined(abs(coefficient), "*", term)
            log_odds = combined(log_odds, "-" if coefficient < 0 else "+", term)
        return log_odds

    def _risk(self, name: str, log_odds: Expression) -> Expression:
        step = self._steps.add(f"the log-odds of {name}", log_odds)
        risk = combined(1.0, "/", combined(1.0, "+", applied("exp", combined(0.0, "-", step))))
        return Choice(((Comparison(step, "<", _LEAST_LOG_ODDS), 0.0),), risk)

    def _recalibrated(self, score: RecalibratedScore) -> Step:
        original = self.value_of(score.original)
        share: Expression = original if score.scale == 1 else combined(original, "/", float(score.scale))
        if score.lower_is_event:
            share = combined(1.0, "-", share)
        risk = self._steps.add("the risk before recalibration, from 0 to 1", share)
        is_uncertain = applied("and", Comparison(risk, ">", 0.0), Comparison(risk, "<", 1.0))
        logit = applied("ln", combined(risk, "/", combined(1.0, "-", risk)))
        on_line = combined(float(score.line.intercept), "+", combined(float(score.line.slope), "*", logit))
        branches = (
            (Comparison(original, "<", 0.0), None),
            (Comparison(original, ">", score.scale * (1 + ROUNDING)), None),
            (Comparison(risk, "<=", 0.0), 0.0),
            (Comparison(risk, ">=", 1.0), 1.0),
        )
        return self._steps.add(score.name, Choice(branches, self._risk(score.name, Choice(((is_uncertain, on_line),)))))

    # Calls

    def _call_by_group(self) -> Expression:
        portable = self._portable
        by_group = portable.rule.by_group
        if not by_group:
            return self._call_within(portable.rule.thresholds)
        assert portable.group
        group = self.value_of(portable.group)
        edges = portable.band_edges
        if isinstance(portable.group, DateColumn):
            edges = [float(as_date(day).isoformat().replace("-", "")) for day in edges]
        if edges:
            conditions = [*(Comparison(group, "<", edge) for edge in edges), Comparison(group, ">=", edges[-1])]
        else:
            conditions = [Comparison(group, "=", float(place)) for place in range(len(by_group.rules))]
        return Choice(tuple(zip(conditions, map(self._call_within, by_group.rules), strict=True)))

    def _call_within(self, thresholds: m.Thresholds) -> Expression:
        """The call by one set of thresholds on the score, and then by any second test."""
        portable = self._portable
        results: list[Expression] = [zone.name for zone in portable.rule.zones]
        then = portable.rule.then
        if then:
            assert portable.second
            is_lacking = applied("is lacking", self.value_of(portable.second))
            by_result = self._zones(portable.second, then.cutoff, then.test.lower_is_event, results)
            second_call = Choice(((is_lacking, results[m.EQUIVOCAL]), *by_result.branches), by_result.otherwise)
            for zone in m.WAYS[then.way].decides:
                results[zone] = self._steps.add("the call of the second test", second_call)
        return self._zones(portable.score, thresholds, portable.lower_is_event, results)

    def _zones(
        self, score: PortableScore, thresholds: m.Thresholds, lower_is_event: bool, results: list[Expression]
    ) -> Choice:
        """The result of the zone that a score is in. `results` run from the zone that is least like the event."""

        def reaches(edge: float, is_strict: bool) -> Expression:
            signs: tuple[Sign, Sign] = ("<=", "<") if lower_is_event else (">=", ">")
            compare = compared_once_rounded if isinstance(score, FormulaScore) else Comparison
            return compare(self.value_of(score), signs[is_strict], float(edge))

        branches: list[Branch]
        if isinstance(thresholds, m.Tiers):
            edges = sorted(thresholds.edges, reverse=not lower_is_event)
            branches = [(reaches(edge, False), result) for edge, result in zip(edges, reversed(results), strict=False)]
            return Choice(tuple(branches), results[0])
        negative_edge, positive_edge = thresholds.call_edges(lower_is_event)
        branches = [(reaches(positive_edge, thresholds.strict_positive), results[m.POSITIVE])]
        if thresholds.has_middle:
            branches.append((reaches(negative_edge, not thresholds.strict_negative), results[m.EQUIVOCAL]))
        return Choice(tuple(branches), results[m.NEGATIVE])
