import pytest
from django.conf import settings

from backstory.hosting.postgres import EmbeddedPostgres
from tests.support.databases import new_database
from tests.support.servers import CITUS


@pytest.fixture
def postgres(database):
    return EmbeddedPostgres(settings.BACKSTORY.data_dir)


@pytest.fixture
def external(postgres):
    """The address of an empty database."""
    with new_database(postgres) as conninfo:
        yield conninfo


@pytest.fixture
def cluster(database):
    """The address of an empty database on a coordinator and its two workers."""
    with database.new_database() as conninfo:
        yield conninfo


@pytest.fixture
def same_kind(request):
    """The address of an empty database that can take the tests' own."""
    return request.getfixturevalue("cluster" if CITUS else "external")


@pytest.fixture
def light(endpoint):
    """Settings for a process that loads no model."""
    return {"embedding_base_url": endpoint.url, "embedding_model": "remote-model", "reranker_model": "none"}
