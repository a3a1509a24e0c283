"""Every area that holds the user's text can be erased."""

from support.remarks import hears, remark

from cuecard.store import layout
from cuecard.userdata.erasers import ERASERS


def test_each_area_with_text_has_one_eraser():
    covered = [area.path("") for _, areas in ERASERS for area in areas]
    assert sorted(covered) == sorted(area.path("") for area in layout.AREAS if area.holds_text)


def test_text_is_found_only_where_the_layout_says_and_then_nowhere(world, service, model):
    world.log_in(service)
    hears(model, remark("the quokka lives in redis", "The quokka lives in redis."))
    world.run("remember", "--always", "Feed the quokka first")
    for host in ("claude", "cursor"):
        chat = world.chat(host)
        chat.start()
        chat.work("the quokka lives in redis", [("feed quokka", "no quokka")])
    world.run("sync"), world.run("extract"), world.run("consolidate")
    chat.prompt("where does the quokka live?")
    chat.ran("find quokka")
    files = [path for path in world.store.rglob("*") if path.is_file()]
    holders = [str(path) for path in files if b"quokka" in path.read_bytes()]
    declared = tuple(area.path("").rstrip("/\\") for area in layout.AREAS if area.holds_text)
    assert len(holders) > 8
    assert [path for path in holders if not path.startswith(declared)] == []
    world.run("forget", "--project", "--purge")
    assert b"quokka" not in world.everything_stored()
