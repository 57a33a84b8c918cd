"""The lessons' widgets, and the playground's chat. Each is a `panel.Panel`."""

from skillkit.widgets.approval_desk import ApprovalDesk
from skillkit.widgets.chat import Chat
from skillkit.widgets.checkpoints import Checkpoints
from skillkit.widgets.confidence_dial import ConfidenceDial
from skillkit.widgets.definition_editor import DefinitionEditor
from skillkit.widgets.description_trial import DescriptionTrial
from skillkit.widgets.matched_arguments import MatchedArguments
from skillkit.widgets.project_board import ProjectBoard
from skillkit.widgets.registry_desk import RegistryDesk
from skillkit.widgets.reply_reader import ReplyReader
from skillkit.widgets.route_map import RouteMap
from skillkit.widgets.side_by_side import BothModes, WithAndWithout
from skillkit.widgets.stepper import Stepper
from skillkit.widgets.three_apis import ThreeApis
from skillkit.widgets.token_trail import TokenTrail
from skillkit.widgets.trimmer import Trimmer

__all__ = [
    "ApprovalDesk",
    "BothModes",
    "Chat",
    "Checkpoints",
    "ConfidenceDial",
    "DefinitionEditor",
    "DescriptionTrial",
    "MatchedArguments",
    "ProjectBoard",
    "RegistryDesk",
    "ReplyReader",
    "RouteMap",
    "Stepper",
    "ThreeApis",
    "TokenTrail",
    "Trimmer",
    "WithAndWithout",
]
