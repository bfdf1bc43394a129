import pytest

from wifaq import records


class Manager:
    """The manager's calls to the API."""

    def __init__(self, cast):
        self.cast = cast
        self.client = cast.client(cast.manager)

    def post(self, url, **body):
        return self.client.post(url, body, content_type="application/json")

    def split(self, segment, at, **more):
        return self.post(f"/api/segments/{segment.pk}/split/", at=at, **more)

    def merge(self, segment, **more):
        return self.post(f"/api/segments/{segment.pk}/merge/", **more)

    def leave_out(self, segment, left_out=True, **more):
        return self.cast.put(self.cast.manager, f"/api/segments/{segment.pk}/left-out/", left_out=left_out, **more)

    def accept(self, first, unit, **more):
        return self.post(self.cast.api(f"documents/{first.document_id}/proposal/"), unit=unit, **more)

    def revision(self, segment):
        return self.client.get(self.cast.api(f"documents/{segment.document_id}/")).json()["revision"]

    def correct(self, segment, text, revision=None):
        url = self.cast.api(f"documents/{segment.document_id}/correction/")
        return self.post(url, text=text, revision=revision or self.revision(segment))

    def add(self, text, **fields):
        return self.cast.store(records.Document(text=text, **fields))

    def segments(self):
        return list(self.cast.project.segments.current().order_by("position"))

    def texts(self):
        return [segment.text for segment in self.segments()]

    def queue_of(self, user):
        return self.cast.client(user).get(self.cast.api("queue/")).json()["results"]


@pytest.fixture
def manager(cast):
    return Manager(cast)
