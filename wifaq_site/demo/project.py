"""The demo project, made through the same services as any other."""

from django.contrib.auth.hashers import make_password

from annotator.exchange.storing import store_documents
from annotator.gold.freezing import freeze
from corpora.members import add_member
from corpora.models import Project, User
from corpora.projects.services import create_project
from corpora.sweeping import discard_project
from scoring.experiments.running import queue_first_experiment
from scoring.lexicons.services import copy_default
from wifaq.errors import WifaqError
from wifaq_site.demo.corpus import demo_documents
from wifaq_site.demo.markup import ADJUDICATOR, ANNOTATORS
from wifaq_site.home import kept_secret

ACCOUNTS = {"manager": "manager", **dict.fromkeys(ANNOTATORS, "annotator"), ADJUDICATOR: "adjudicator"}
DESCRIPTION = (
    "Reviews and debate turns, written and labelled by a language model to show how Wifaq works. "
    "No figure from this project is a result."
)


def ensure_demo() -> tuple[str, dict[str, str]]:
    """Make it unless it is there. Returns the password, which is this installation's own, and each account's role."""
    password = kept_secret("demo-password", length=9)
    accounts = {f"demo-{name}": role for name, role in ACCOUNTS.items()}
    if not Project.objects.filter(is_demo=True, hidden_since=None).exists():
        project = create_project(name="Demo", manager=None, description=DESCRIPTION, is_demo=True)
        try:
            _fill(project, password)
        except BaseException:
            discard_project(project)
            raise
    return password, accounts


def _fill(project: Project, password: str) -> None:
    store_documents(project, demo_documents())
    hashed = make_password(password)
    for name, role in ACCOUNTS.items():
        user, created = User.objects.get_or_create(username=f"demo-{name}", defaults={"password": hashed})
        if not created and not user.check_password(password):
            raise WifaqError(f"The demo needs the user name “{user}”, which belongs to someone else.")
        project.members.filter(name=name).update(user=user)
        add_member(project, user, [role])
    freeze(project, frozen_by=ADJUDICATOR)
    copy_default(project, user=None)
    queue_first_experiment(project)
