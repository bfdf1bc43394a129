import os
import uuid

import pytest

from tests.wifaq_site.site import Site, table

POSTGRES = os.environ.get("DATABASE_URL")


@pytest.fixture
def sqlite_only():
    if POSTGRES:
        pytest.skip("This is about the SQLite file.")


@pytest.fixture
def new_site(command_environment, tmp_path):
    """Makes servers that share one installation: on PostgreSQL where the tests run on it."""
    if POSTGRES:
        import psycopg

        name = f"site_{uuid.uuid4().hex}"
        with psycopg.connect(POSTGRES, autocommit=True) as server:
            server.execute(f"CREATE DATABASE {name}")
        command_environment |= {"DATABASE_URL": f"{POSTGRES.rpartition('/')[0]}/{name}", "WIFAQ_SECRET_KEY": name}
    sites = []

    def make(**environment):
        sites.append(Site({**command_environment, **environment}, tmp_path / f"server-{len(sites)}.log"))
        return sites[-1]

    yield make
    for site in sites:
        site.close()
    if POSTGRES:
        with psycopg.connect(POSTGRES, autocommit=True) as server:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def lab(new_site):
    """A running site whose project has eight annotators and 400 segments."""
    site = new_site()
    site.add_project(annotators=8)
    site.start().import_table(table(400))
    return site
