"""The live view in a notebook cell. `static/widget.js` is its other half.

A notebook may save a widget's state, and the view's data give each case's score away. So they go by message, which
no notebook keeps, and nothing of the study is state.
"""

from typing import Any

import anywidget
import msgspec
import traitlets

from cutline import metrics as m
from cutline.analyses.data.cautions import data_cautions, direction_caution
from cutline.live import live_data as live
from cutline.live.assets import static_text
from cutline.live.compound import in_force
from cutline.report.notebook_figures import live_page
from cutline.study.flat_rule import rule_from_plain

from .library_study import Study


class Explorer(anywidget.AnyWidget):
    """`rule` is where the last drag left it. Set it as for `with_rule`, or `observe` it. `study` has that rule."""

    _esm = static_text("widget.js")
    rule = traitlets.Any()

    def __init__(self, study: Study) -> None:
        self._opened, self._view = study, ""
        super().__init__(rule=study.rule)
        self.on_msg(self._heard)
        self.observe(lambda _: self._tell(), "rule")

    @property
    def study(self) -> Study:
        return self._opened if self.rule == self._opened.rule else self._opened.with_rule(self.rule)

    @traitlets.validate("rule")
    def _as_rule(self, proposal: Any) -> m.Rule:
        study = self._opened.with_rule(proposal["value"])
        study.counts.matrix(study.rule)  # refuses a rule on a column that the table lacks
        return study.rule

    def _heard(self, _: object, message: dict[str, Any], __: object) -> None:
        """Each display of the widget is a `view` of its own, which numbers its moves."""
        asked = {"view": message["view"], "move": message.get("move")}
        if message.get("wants") == "page":
            self._view = in_force(self.study)[0]
            self.send(asked, [live_page(self.study).encode()])
            return
        try:
            if "rule" in message:
                self.rule = rule_from_plain(message["rule"])
        except msgspec.ValidationError as error:
            asked["refusal"] = f"The rule is unchanged. {error.__cause__ or 'Cutline cannot use that value.'}"
        finally:  # an observer's error must not leave the view waiting
            self._tell(**asked)

    def _tell(self, **answering: object) -> None:
        study = self.study
        cautions = [note.text for note in (*data_cautions(study), direction_caution(study)) if note]
        view, setting = in_force(study)
        if self._view not in ("", view):  # a rule that reads another column has another view
            self.send({"stale": True} | answering)
            return
        self.send({"setting": live.to_json(setting | {"cautions": cautions})} | answering)

    def __repr__(self) -> str:
        return f"<Live view: {self._opened.names.rule(self.rule)}>"
