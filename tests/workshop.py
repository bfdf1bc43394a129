"""Short ways to work on a project's lexicon through its pages."""

from django.core.files.uploadedfile import SimpleUploadedFile

from scoring.lexicons.history import built, latest
from scoring.lexicons.services import create_lexicon
from tests.cast import run_jobs
from wifaq.polarity.lexicon import Entry, Lexicon

# The lexicon of the worked examples in the paper's method.
FOUR_WORDS = (
    Entry("رائع", "positive", "strong", "start.csv"),
    Entry("جيد", "positive", "weak", "start.csv"),
    Entry("ممل", "negative", "weak", "start.csv"),
    Entry("سيئ", "negative", "strong", "start.csv"),
)


def uploads(files):
    return [
        SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode()) for name, text in files.items()
    ]


def imported(cast, files):
    """The job that imported them."""
    cast.client(cast.manager).post(cast.url("lexicons/"), {"start": "import", "files": uploads(files)})
    return run_jobs()


class Workshop:
    def __init__(self, cast, entries=FOUR_WORDS, stored=None):
        self.cast, self.client = cast, cast.client(cast.adjudicator)
        self.stored = (
            stored or create_lexicon(cast.project, "Ours", Lexicon(tuple(entries)), step="import", user=None).lexicon
        )

    @property
    def version(self):
        return latest(self.stored)

    @property
    def lexicon(self):
        return built(self.version)

    @property
    def classes(self):
        return {entry.term: entry.class_code for entry in self.lexicon.entries}

    def entry(self, term):
        return next(entry for entry in self.lexicon.entries if entry.term == term)

    def url(self, page=""):
        return self.stored.get_absolute_url() + page

    def entry_url(self, term):
        return self.url(f"entries/{self.version.number}/{self.lexicon.entries.index(self.entry(term))}/")

    def add(self, term, class_code, origin="editor", **fields):
        form = {"term": term, "class_code": class_code, "lexicon": self.stored.pk, **fields}
        return self.client.post(self.cast.url(f"lexicons/word/?origin={origin}"), form)

    def propose(self, step, files=None, **fields):
        """The address of the step's proposal."""
        self.client.post(self.url("workshop/"), {"step": step, "files": uploads(files or {}), **fields})
        job = run_jobs()
        assert job.state == "done", job.notes
        return job.result_url

    def apply(self, proposal, but=()):
        ticked = [at for at in range(100) if at not in but]
        return self.client.post(proposal, {"action": "apply", "ticked": ticked}, follow=True)

    def run(self, step, files=None, **fields):
        return self.apply(self.propose(step, files, **fields))

    def rule(self, position, seen, chosen, number=1):
        ruling = {"number": number, "position": position, "seen": seen, "chosen": chosen}
        url = self.cast.api(f"lexicons/{self.stored.pk}/validate/")
        return self.client.post(url, ruling, content_type="application/json")

    def export(self, format, version=""):
        response = self.client.get(
            self.cast.api(f"lexicons/{self.stored.pk}/export/?format={format}&version={version}")
        )
        return b"".join(response.streaming_content)
