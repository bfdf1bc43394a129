from django.apps import AppConfig
from django.utils.translation import gettext_lazy


class AnnotatorConfig(AppConfig):
    name = "annotator"
    verbose_name = gettext_lazy("Annotation")

    def ready(self) -> None:
        from annotator.team.assignment import deal_after_team_change
        from corpora.members import team_changed

        team_changed.connect(deal_after_team_change)
