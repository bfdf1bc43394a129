from annotator.models.adjudication import BulkDecision, Decision, Disagreement, Example, Standing
from annotator.models.gold import GoldStandard
from annotator.models.work import Annotation, Assignment, Revision, Round, Suggestion

__all__ = [
    "Annotation",
    "Assignment",
    "BulkDecision",
    "Decision",
    "Disagreement",
    "Example",
    "GoldStandard",
    "Revision",
    "Round",
    "Standing",
    "Suggestion",
]
