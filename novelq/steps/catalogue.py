"""Every step that calls a model, by name."""

from novelq.steps.arc_summary import SummariseArc
from novelq.steps.check import CheckChapter
from novelq.steps.draft import Draft
from novelq.steps.facts import ReadFacts
from novelq.steps.foundation import Found
from novelq.steps.outline import OutlineArc
from novelq.steps.plan import PlanChapter
from novelq.steps.polish import Polish
from novelq.steps.recheck import Recheck
from novelq.steps.review import ReviewArc
from novelq.steps.revise import Revise
from novelq.steps.steer import Steer
from novelq.steps.step import ModelStep
from novelq.steps.volume_plan import PlanVolume
from novelq.steps.volume_summary import SummariseVolume

_STEPS: tuple[type[ModelStep], ...] = (
    *(Found, PlanVolume, OutlineArc, Steer),
    *(PlanChapter, Draft, Polish, ReadFacts, CheckChapter, Revise, Recheck),
    *(ReviewArc, SummariseArc, SummariseVolume),
)
STEPS = {step.name: step for step in _STEPS}
