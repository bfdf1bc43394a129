from scoring.models import experiments, lexicons

__all__ = ["experiments", "lexicons"]
