"""The live view in a notebook cell. `static/notebook_widget.js` is its other half.

A notebook may save a widget's state, and the view's data give each case's score away. So they go by message, which
no notebook keeps, and nothing of the study is state.
"""

from typing import Any

import anywidget
import msgspec
import traitlets

from cutline import metrics as m
from cutline.analyses.data.cautions import data_cautions, direction_caution
from cutline.live import live_data
from cutline.live.assets import static_text
from cutline.live.rule_view import view_and_setting
from cutline.report.notebook_figures import live_page
from cutline.study.flat_rule import rule_from_plain

from .library_study import LibraryStudy


class Explorer(anywidget.AnyWidget):
    """The live view of a study, in a notebook cell.

    `rule` is where the last drag left it. Set it as for `with_rule`, or `observe` it.
    """

    _esm = static_text("notebook_widget.js")
    rule = traitlets.Any()

    def __init__(self, study: LibraryStudy) -> None:
        self._opened = study
        self._drawn_view = ""  # the key of the live view that was last sent
        super().__init__(rule=study.rule)
        self.on_msg(self._answer_message)
        self.observe(lambda _: self._send_rule(), "rule")

    @property
    def study(self) -> LibraryStudy:
        """The study with the rule as it now is."""
        if self.rule == self._opened.rule:
            return self._opened
        return self._opened.with_rule(self.rule)

    @traitlets.validate("rule")
    def _as_rule(self, proposal: Any) -> m.Rule:
        study = self._opened.with_rule(proposal["value"])
        study.counts.matrix(study.rule)  # refuses a rule on a column that the table lacks
        return study.rule

    def _answer_message(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        """Send the page that the browser asks for, or take up the rule that was dragged to."""
        # Each display of the widget is a `view` of its own, which numbers its moves.
        reply = {"view": message["view"], "move": message.get("move")}
        if message.get("wants") == "page":
            self._drawn_view, _ = view_and_setting(self.study)
            self.send(reply, [live_page(self.study).encode()])
            return
        try:
            if "rule" in message:
                self.rule = rule_from_plain(message["rule"])
        except msgspec.ValidationError as error:
            reply["refusal"] = f"The rule is unchanged. {error.__cause__ or 'Cutline cannot use that value.'}"
        finally:  # an observer's error must not leave the view waiting
            self._send_rule(**reply)

    def _send_rule(self, **reply: object) -> None:
        """Tell the browser the rule and its cautions, or else that the page which it has drawn is stale."""
        study = self.study
        view, setting = view_and_setting(study)
        if self._drawn_view and self._drawn_view != view:  # a rule that reads another column has another view
            self.send({"stale": True} | reply)
            return
        cautions = [note.text for note in (*data_cautions(study), direction_caution(study)) if note]
        self.send({"setting": live_data.to_json(setting | {"cautions": cautions})} | reply)

    def __repr__(self) -> str:
        return f"<Live view: {self._opened.names.rule(self.rule)}>"
