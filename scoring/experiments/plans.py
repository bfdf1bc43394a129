"""What a person asks for, from a form, the API or the command line."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from corpora.api.values import Id, Number
from corpora.models import Project
from scoring.experiments.sources import LabelledTexts
from scoring.lexicons.selectors import version_in
from wifaq.learning.items import Level
from wifaq.learning.report import Kind
from wifaq.learning.settings import Method, Settings, checked_settings
from wifaq.text.morphology import analyzer


class Recipe(Struct, kw_only=True, forbid_unknown_fields=True):
    gold: Annotated[Number, Meta(description="A gold version; the latest by default.")] | None = None
    level: Annotated[Level, Meta(description="With document, the documents' own labels replace gold.")] = "segment"
    lexicon: Annotated[Id, Meta(description="The id of a lexicon's version; Wifaq's own by default.")] | None = None
    settings: Annotated[dict[str, Any], Meta(description="Any of: " + ", ".join(Settings.__struct_fields__))] = field(
        default_factory=dict
    )

    def settings_in(self, project: Project) -> Settings:
        settings = checked_settings({"analyzer": project.analyzer, **self.settings})
        analyzer(settings.analyzer)  # refuses one that is not installed
        return settings

    def check_in(self, project: Project) -> None:
        self.settings_in(project)
        if self.lexicon is not None:
            version_in(project, self.lexicon)


class ExperimentPlan(Recipe, kw_only=True):
    kind: Kind = "comparison"
    methods: Annotated[list[Method], Meta(description="By default lexicon, tf, skcm and skcm-tf.")] = field(
        default_factory=list
    )
    keep_learned: Annotated[bool, Meta(description="Keep lexicon entries learned from this project.")] = False
    train_on: Annotated[LabelledTexts, Meta(description="Another gold, in place of cross-validation.")] | None = None


class ModelPlan(Recipe, kw_only=True):
    method: Method = "best"
