from characters.models import Roll
from tests.config.hosting.faults.load import HERO, ROLL, at_once, statuses


def test_racing_clients_on_two_workers_spend_each_point_and_make_each_move_once(table, host):
    """One server for every race, as starting it takes longer than they do."""
    with host.serving("--workers", "2") as server:
        race_for_ten_willpower(table, server)
        send_one_keyed_request_many_times(table, server)
        press_one_button_as_two_gms(table, server)
        edit_one_version_many_times(table, server)
        assert server.stop() == (0, "")


def willpower(table, character):
    return table.gm.get(f"characters/{character}/")["sheet"]["willpower"]["temporary"]


def race_for_ten_willpower(table, server):
    hero = table.character(table.player, "Milya", HERO)
    path, body = f"characters/{hero}/rolls/", {**ROLL, "willpower": True}
    answers = at_once(64, lambda _: server.call(table.player, path, body))
    assert statuses(answers) == [201] * 10 + [409] * 54
    assert (willpower(table, hero), Roll.objects.filter(character=hero).count()) == (0, 10)


def send_one_keyed_request_many_times(table, server):
    hero = table.character(table.player, "Tom", HERO)
    path, body = f"characters/{hero}/rolls/", {**ROLL, "willpower": True}
    answers = at_once(
        8, lambda _: server.call(table.player, path, body, **{"Idempotency-Key": "1"})
    )
    assert statuses(answers) == [201] * 8
    assert len({answer.text for answer in answers}) == 1
    assert (willpower(table, hero), Roll.objects.filter(character=hero).count()) == (9, 1)


def press_one_button_as_two_gms(table, server):
    table.gm.patch(f"{table.path}members/{table.other.id}/", {"role": "gm"})
    fight = table.gm.post(f"{table.path}encounters/", {"party": True})
    before = len(table.events(table.gm))
    path, body = f"encounters/{fight['id']}/actions/initiative/", {"step": fight["step"]}
    answers = at_once(8, lambda n: server.call((table.gm, table.other)[n % 2], path, body))
    assert statuses(answers) == [200] + [409] * 7
    assert len(table.events(table.gm)) == before + 1


def edit_one_version_many_times(table, server):
    path = f"characters/{table.character(table.player, 'Bill')}/"
    version = server.call(table.gm, path).headers["ETag"]
    headers = {"Authorization": f"Bearer {table.gm.token}", "If-Match": version}
    answers = at_once(
        8, lambda n: server.client.patch(f"/api/v1/{path}", json={"name": str(n)}, headers=headers)
    )
    assert statuses(answers) == [200] + [412] * 7
