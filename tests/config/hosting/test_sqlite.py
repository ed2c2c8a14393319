from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection, transaction

from config.hosting.sqlite.base import _writers
from tests.config.hosting.faults.load import wait_until

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.django_db(transaction=True)]


def test_writers_are_served_in_the_order_that_they_came():
    served = []

    def write(number):
        with transaction.atomic():
            served.append(number)
        connection.close()

    with ThreadPoolExecutor(4) as others:
        with transaction.atomic():
            for number in range(4):
                others.submit(write, number)
                wait_until(lambda waiting=number + 1: len(_writers) == 1 + waiting)
        with transaction.atomic():
            served.append("the first again")
    assert served == [0, 1, 2, 3, "the first again"]


def test_a_writer_makes_way_however_its_transaction_ends():
    with transaction.atomic():
        transaction.on_commit(lambda: waiting.extend(_writers))
        waiting = []
    assert waiting == []
    with suppress(ZeroDivisionError), transaction.atomic():
        raise ZeroDivisionError
    assert not _writers
    with transaction.atomic():
        connection.close()
    assert not _writers
