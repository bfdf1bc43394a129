"""Classifiers for the sentence page and the API, kept ready between requests."""

from datetime import datetime
from functools import lru_cache
from typing import Any, cast

from django.shortcuts import get_object_or_404

from corpora.access import Access, Need, access_to
from corpora.models import Project, User
from scoring.lexicons.history import built
from scoring.models.lexicons import LexiconVersion
from wifaq.polarity.classifier import LexiconClassifier
from wifaq.text.morphology import AnalyzerName

STRATEGIES = ("negation_effect", "window", "shift", "intensifier_effect", "aggregation")


def analyzer_of(project: Project | None) -> AnalyzerName:
    return cast(AnalyzerName, project.analyzer) if project else "simplemma"


def version_for(user: User, version_id: int) -> tuple[Access, LexiconVersion]:
    """Lexicons can reveal annotations, so they are for their project's reviewers."""
    version = get_object_or_404(LexiconVersion.objects.select_related("lexicon__project"), pk=version_id)
    return access_to(user, version.lexicon.project_id, Need.REVIEW), version


def classifier_for(version: LexiconVersion | None, preset: str = "default", **choices: Any) -> LexiconClassifier:
    """A stored lexicon runs on its project's analyser. A choice that is None is the preset's."""
    analyzer = analyzer_of(version.lexicon.project if version else None)
    given = tuple((name, value) for name, value in sorted(choices.items()) if value is not None)
    return _ready(version, version.created_at if version else None, analyzer, preset, given)


@lru_cache(maxsize=4)
def _ready(
    version: LexiconVersion | None,
    created_at: datetime | None,  # versions compare by id, which a restored database may use again
    analyzer: AnalyzerName,
    preset: str,
    choices: tuple[tuple[str, Any], ...],
) -> LexiconClassifier:
    return LexiconClassifier(built(version) if version else None, preset, analyzer, **dict(choices)).fit()
