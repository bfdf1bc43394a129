"""What is said wherever a figure from the demo project is shown."""

from django.utils.translation import gettext as _


def demo_warning() -> str:
    return _("This is the demo: its texts are model-written and model-labelled. No figure from it is a result.")
