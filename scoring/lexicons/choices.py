"""What forms and results call the rule classifier's choices."""

from django.utils.translation import gettext_lazy as _

PRESET_DECIDES = {"": _("As in the preset")}
PRESET_NAMES = {"default": _("Wifaq’s rules"), "paper": _("The paper’s final run")}
NEGATION_NAMES = {"reversal": _("Reversal"), "shift": _("Linear shift"), "angular": _("Angular shift")}
INTENSIFIER_NAMES = {
    "add": _("Add or subtract"),
    "multiply": _("Multiply"),
    "angle": _("Adjust the angle"),
    "none": _("Ignore"),
}
AGGREGATION_NAMES = {
    "mean": _("Mean"),
    "sum": _("Sum"),
    "count": _("Mean of the signs"),
    "product": _("Product of the signs"),
    "harmonic": _("Harmonic mean of the greater side"),
    "geometric": _("Geometric mean of the greater side"),
}
