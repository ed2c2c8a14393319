from django.db.models import F

from campaigns.live.presence import HERE_FOR, RENEWED_AFTER, take_attendance


def worker_with(table, *people):
    """One round of a worker that holds these people's streams. It gives the names of all here."""
    campaign = table.campaign.id
    here = take_attendance({(campaign, each.user.id) for each in people})[campaign]
    return sorted(table.campaign.members.filter(user__in=here).values_list("user__name", flat=True))


def wait(table, time):
    table.campaign.members.update(seen_at=F("seen_at") - time)


def test_each_worker_knows_who_is_here_on_another_until_their_note_runs_out(table):
    assert worker_with(table, table.gm) == ["Greta"]
    assert worker_with(table, table.player) == ["Greta", "Pia"]
    people = table.spectator.get(f"{table.path}table/")["people"]
    assert [each["name"] for each in people if each["here"]] == ["Greta", "Pia"]
    wait(table, HERE_FOR)
    assert worker_with(table, table.gm) == ["Greta"]


def test_a_round_is_one_query_and_now_and_then_a_write(table, django_assert_num_queries):
    everyone = {(table.campaign.id, each.user.id) for each in (table.gm, table.player, table.other)}
    for queries in (2, 1, 1):
        with django_assert_num_queries(queries):
            take_attendance(everyone)
    wait(table, RENEWED_AFTER)
    with django_assert_num_queries(2):
        take_attendance(everyone)


def test_someone_who_was_removed_is_not_here(table):
    worker_with(table, table.player)
    table.gm.delete(f"{table.path}members/{table.player.id}/")
    assert worker_with(table, table.gm, table.player) == ["Greta"]
