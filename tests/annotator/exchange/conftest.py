import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.cast import run_jobs


class Desk:
    """A manager who imports through the API and exports through the page."""

    def __init__(self, cast):
        self.client = cast.client(cast.manager)
        self.project = cast.project

    def upload(self, name, content, project=None, **options):
        file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        url = f"/api/projects/{(project or self.project).slug}/import/"
        response = self.client.post(url, {"file": file, "options": json.dumps(options)})
        assert response.status_code == 202, response.content
        return run_jobs()

    def bring(self, name, content, project=None, **options):
        job = self.upload(name, content, project, **options)
        assert job.state == "done", job.notes
        return job.notes

    def export(self, format="jsonl", project=None, **query):
        response = self.client.get(f"/projects/{(project or self.project).slug}/export/", {"format": format, **query})
        assert response.status_code == 200, response.content
        return response.getvalue()

    def lines(self, project=None, **query):
        return [json.loads(line) for line in self.export(project=project, **query).splitlines()]


@pytest.fixture
def desk(cast):
    return Desk(cast)


@pytest.fixture
def elsewhere(cast):
    """Another, empty project of the same manager."""
    from corpora.projects.services import create_project

    return create_project(name="Elsewhere", manager=cast.manager)
