"""The visitor's clicks and edits, in a queue that never lets one act on values that have since changed.

A control's action is a closure over the run that drew it. The browser does not wait for that run's successor, so a
value can be typed and a button pressed before the page is drawn again. Each input therefore carries the `revision` at
which its control was drawn. If that is still the current one, its action runs at once. Otherwise it waits until the
page has drawn the control again, and the new action runs instead. `widgets.py` has the controls.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

Job = Callable[[], object]


@dataclass(frozen=True)
class ControlInput:
    """One press of a button, or one edit of a control.

    Attributes:
        control: What tells its control from every other on the page.
        read: Fetches the `values` that the `action` takes.
        revision: The queue's revision when the control was drawn.
        under_error: Whether its page showed an error.
    """

    control: Hashable
    action: Callable[..., object]
    read: Callable[[], Sequence[object]]
    is_press: bool
    revision: int
    under_error: bool = False
    values: Sequence[object] = ()

    @property
    def job(self) -> Job:
        """The action, with its values filled in."""
        return partial(self.action, *self.values)


@dataclass(eq=False)
class InputQueue:
    """The inputs that have `arrived` from the browser, and those that have been read and are `waiting` for their turn.

    Streamlit's callbacks only add to `arrived`, since a newer message can end any callback that does more.
    """

    revision: int = 0
    arrived: list[ControlInput] = field(default_factory=list)
    waiting: list[ControlInput] = field(default_factory=list)

    def note_change(self) -> None:
        """Make every action that is now on the page out of date."""
        self.revision += 1

    def collect(self) -> None:
        """Read the values of the inputs that have arrived, and queue them with the edits before the presses."""
        for arrival in sorted(self.arrived, key=lambda arrival: arrival.is_press):
            self.waiting.append(replace(arrival, values=arrival.read()))
            self.arrived.remove(arrival)

    def take_current(self) -> Job | None:
        """Remove the first input and return its job, unless its action is out of date."""
        if self.waiting and self.waiting[0].revision == self.revision:
            return self.waiting.pop(0).job
        return None

    def is_next(self, control: Hashable) -> bool:
        """Whether the first input that is waiting came from this control."""
        return bool(self.waiting) and self.waiting[0].control == control

    def is_waiting(self, control: Hashable) -> bool:
        """Whether any input from this control is waiting."""
        return any(waiting.control == control for waiting in self.waiting)

    def take_with(self, action: Callable[..., object]) -> Job:
        """Remove the first input and return its job, with the action of its newly drawn control."""
        return replace(self.waiting.pop(0), action=action).job

    def take_undrawn(self) -> Job | None:
        """Remove the first input, whose control has left the page. An edit still counts, and a press does not."""
        first = self.waiting.pop(0)
        return None if first.is_press else first.job

    def drop_presses(self) -> None:
        """Forget the presses that are waiting. The edits stay."""
        self.waiting = [waiting for waiting in self.waiting if not waiting.is_press]

    def has_press_from_before_error(self) -> bool:
        """Whether a press is waiting that was made before the visitor could see the page's error."""
        return any(waiting.is_press and not waiting.under_error for waiting in self.waiting)
