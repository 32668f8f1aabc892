import json
import random
from datetime import UTC, date, datetime, timedelta

import pytest

from streettext.core.camera import Pinhole, Pose, Sphere
from streettext.core.capture import Credit
from streettext.core.errors import UsageError
from streettext.core.pixels.opening import open_capture
from streettext.core.sources.services import listing, panoramax
from streettext.core.sources.services.web import ServiceError

AREA = "5,45,5.01,45.01"
START = datetime(2024, 5, 1, 10, tzinfo=UTC)


def item(
    name, longitude=5.005, latitude=45.005, second=0, collection="c", host="http://127.0.0.1", **properties
):
    return {
        "id": str(name),
        "collection": collection,
        "geometry": {"type": "Point", "coordinates": [longitude, latitude]},
        "assets": {"hd": {"href": f"{host}/hd/{name}.jpg"}, "sd": {"href": f"{host}/sd/{name}.jpg"}},
        "properties": {"datetime": (START + timedelta(seconds=second)).isoformat(), **properties},
    }


@pytest.fixture
def instance(serve, find, monkeypatch):
    """Searches these items as an instance does: cut at the limit, with no next page."""
    monkeypatch.setattr(panoramax, "LIMIT", 20)

    def search(items, area=AREA, **settings):
        def answer(request):
            assert request.path == "/api/search"
            west, south, east, north = map(float, request.query["bbox"].split(","))
            first, last = map(
                datetime.fromisoformat,
                request.query.get("datetime", "0001-01-01T00Z/9999-01-01T00Z").split("/"),
            )
            hits = [
                each
                for each in items
                if west <= each["geometry"]["coordinates"][0] <= east
                and south <= each["geometry"]["coordinates"][1] <= north
                and first <= datetime.fromisoformat(each["properties"]["datetime"]) <= last
            ]
            return {"features": hits[: int(request.query.get("limit", 10))], "links": []}

        return find("panoramax", area=area, service_url=f"{serve(answer).url}/api/", **settings)

    return search


def test_a_picture_keeps_its_pose_and_credit_and_opens(instance, serve, jpeg):
    store = serve(lambda request: jpeg)
    properties = {
        "view:azimuth": 70,
        "pers:yaw": 70,
        "pers:pitch": 2,
        "pers:roll": -3,
        "license": "etalab-2.0",
        "geovisio:producer": "A city",
        "original_file:size": 1234,
        "pers:interior_orientation": {"field_of_view": 360},
    }
    (capture,) = instance([item("p", host=store.url, **properties)])
    assert (capture.pose, capture.lens, capture.taken_at) == (Pose(70, 2, -3), Sphere(), START)
    assert capture.credit == Credit("A city", "etalab-2.0", capture.credit.link)
    assert capture.position_source == "service"
    assert capture.credit.link.endswith("/?focus=pic&pic=p")
    assert (capture.download_bytes, store.requests) == (1234, [])
    assert open_capture(capture)[0].size == (100, 50)
    assert [request.path for request in store.requests] == ["/hd/p.jpg"]


def test_absent_properties_are_tolerated_and_a_broken_item_has_a_reason(instance):
    found = instance([item("bare"), item("broken") | {"assets": {}}])
    assert (found[0].pose, found[0].lens, found[0].credit.author) == (Pose(), None, None)
    assert [(each.name, each.failed) for each in found.left_out] == [("broken", True)]


def test_no_picture_is_lost_to_the_cap(instance):
    draw = random.Random(1).random
    items = [item(number, 5 + draw() / 100, 45 + draw() / 100) for number in range(150)]
    # On the line where boxes are split, and all at one place.
    items += [item(f"still {second}", second=second) for second in range(50)]
    found = instance(items)
    assert (sorted(found.names), found.left_out) == (sorted(each["id"] for each in items), [])


def test_pictures_that_nothing_can_part_are_reported(instance):
    found = instance([item(number, 5.00123, 45.00123) for number in range(30)])
    assert "only 20" in found.left_out[0].reason


def test_polygon_dates_and_kind(instance):
    def seeing(angle):
        return {"pers:interior_orientation": {"field_of_view": angle}}

    items = [
        item("sphere", 5.001, 45.001, **seeing(360)),
        item("flat", 5.002, 45.001, **seeing(80)),
        item("late", 5.003, 45.001, second=86_400),
        item("corner", 5.009, 45.009, **seeing(360)),
    ]
    triangle = "POLYGON((5 45, 5.01 45, 5 45.01, 5 45))"
    assert instance(items, triangle, only_360=True).names == ["sphere"]
    assert instance(items, since=date(2024, 5, 2)).names == ["late"]
    assert [each.lens for each in instance(items, triangle, until=date(2024, 5, 1))] == [
        Pinhole(80),
        Sphere(),
    ]


def test_thinning_keeps_the_newer_sequence(instance):
    items = [item("old", collection="a"), item("new", second=10**6, collection="b")]
    assert instance(items, spacing=5).names == ["new"]


def test_a_partial_panorama(instance):
    interior = {"field_of_view": 360, "sensor_array_dimensions": [80, 40], "visible_area": [20, 10, 0, 10]}
    (capture,) = instance([item("p", **{"pers:interior_orientation": interior})])
    assert capture.lens == Sphere(-90, 180, 45, -45)


def test_too_much_is_refused(instance, monkeypatch):
    with pytest.raises(UsageError, match="--area"):
        instance([], None)
    with pytest.raises(UsageError, match="too large"):
        instance([], "0,40,10,50")
    monkeypatch.setattr(listing, "MOST_PICTURES", 2)
    with pytest.raises(UsageError, match="more than 2"):
        instance([item(number) for number in range(3)])


def test_another_kind_of_site_is_named_as_such(serve, find):
    with pytest.raises(ServiceError, match="not Panoramax's"):
        find("panoramax", area=AREA, service_url=serve(lambda request: b"<html>").url)


def test_a_real_reply(data, instance):
    reply = json.loads((data / "formats/panoramax_search.json").read_text())
    (capture,) = instance(reply["features"], "7.73,48.50,7.74,48.51")
    assert (capture.pose.heading, capture.lens, capture.credit.licence) == (3, Sphere(), "etalab-2.0")


def test_an_instance_s_own_address_leads_to_its_api(serve, find):
    server = serve(lambda _: {"features": [item("a")]})
    assert find("panoramax", area=AREA, service_url=f"{server.url}/").names == ["a"]
    assert server.requests[0].path == "/api/search"
