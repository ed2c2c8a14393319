import pytest


@pytest.fixture
def write(table):
    """Makes a page, as the GM unless `by` says otherwise, and gives its path."""

    def written(title, text="", by=None, **fields):
        body = {"title": title, "text": text, **fields}
        return f"pages/{(by or table.gm).post(f'{table.path}pages/', body)['id']}/"

    return written


@pytest.fixture
def titles(table):
    def listed(person, query=""):
        return [each["title"] for each in person.get(f"{table.path}pages/?{query}")["results"]]

    return listed
