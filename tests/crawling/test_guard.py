import asyncio
from ipaddress import ip_address

import pytest
from scrapy.http import TextResponse

from linkcrawl.crawling.fetching.guard import AddressGuard, is_public
from linkcrawl.crawling.reasons import RefusedError
from linkcrawl.demo.server import Response, serve
from linkcrawl.pipelines.errors import LinkcrawlError
from tests.support.crawls import Web, crawl, linking, privately

PRIVATE = (
    "127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.7.7 100.64.0.1 224.0.0.1"
    " :: ::1 fe80::1 fc00::1 fec0::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
)


class Answers:
    """A resolver that gives each list of addresses in turn. Nothing ever connects to them."""

    def __init__(self, *answers):
        self._answers = iter(answers)

    async def resolve(self, host, port, family):
        return [{"host": address} for address in next(self._answers).split()]


def allowed(guard, host):
    try:
        return list(asyncio.run(guard.addresses(host)))
    except RefusedError:
        return []


@pytest.mark.parametrize("address", PRIVATE.split())
def test_private_addresses_in_every_spelling(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["11.0.0.1", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::b00:1"])
def test_public_addresses(address):
    assert is_public(ip_address(address))


def test_a_public_start_host_cannot_turn_private():
    guard = AddressGuard(Answers("11.0.0.1 10.0.0.1", "127.0.0.1"), ["shop.test"])
    assert allowed(guard, "shop.test") == ["11.0.0.1"]
    assert allowed(guard, "shop.test") == []


def test_a_private_start_opens_private_hosts_but_not_link_local_ones():
    guard = AddressGuard(Answers("10.0.0.1", "10.0.0.2", "169.254.7.7"), ["wiki.test"])
    assert allowed(guard, "wiki.test") == ["10.0.0.1"]
    assert allowed(guard, "docs.wiki.test") == ["10.0.0.2"]
    assert allowed(guard, "other.test") == []


def test_with_a_public_start_among_them_only_the_private_starts_are_open():
    starts = ["wiki.test", "shop.test"]
    guard = AddressGuard(Answers("10.0.0.1", "11.0.0.1", "10.0.0.2"), starts)
    assert [len(allowed(guard, h)) for h in ("wiki.test", "shop.test", "other.test")] == [1, 1, 0]


@pytest.mark.parametrize("ignore_robots", [False, True])
def test_no_link_redirect_or_dns_answer_leads_inside(db, dns, loopback_is_public, ignore_robots):
    inner, site = Web({}, ""), Web({})
    with serve(inner) as inside, serve(site) as base:
        by_name, by_address = inside.replace("127.0.0.1", "inner.shop.test"), privately(inside)
        site.pages = {
            "/": linking(f"{by_name}/a", f"{by_address}/b", "/1", "/2", "/3", f"file://{db}"),
            "/1": Response.redirect(f"{by_name}/c"),
            "/2": Response.redirect(f"{by_address}/d"),
            "/3": Response.redirect(f"file://{db}"),
        }
        options = {"fetch_offsite": True, "ignore_robots": ignore_robots, "settings": dns}
        stored = crawl(db, base.replace("127.0.0.1", "shop.test"), **options)
        assert inner.requests == []
        assert stored.stats["skipped"] == {"private address": 4}
        assert crawl(db, by_name, settings=dns).fetched == {"/"}  # It could have been reached.


def test_nor_does_the_redirect_of_a_start_url_or_of_robots_txt(db, loopback_is_public):
    with serve(inner := Web({}, "")) as inside:
        for path in "/", "/robots.txt":
            site = Web({path: Response.redirect(privately(inside))})
            with serve(site) as base, pytest.raises(LinkcrawlError, match="private address"):
                crawl(db, base)
    assert inner.requests == []


def test_the_handler_connects_to_the_answer_that_was_checked(db, dns, loopback_is_public):
    """Its own look-up, which could get another answer, would fail here."""
    with serve(Web({"/": ""})) as base:
        assert crawl(db, base.replace("127.0.0.1", "shop.test"), settings=dns).fetched == {"/"}


def test_another_handlers_reply_from_a_private_address_is_discarded(db, dns, loopback_is_public):
    class Handler:
        lazy = False

        async def download_request(self, request):
            return TextResponse(request.url, ip_address=ip_address("169.254.7.7"))

        async def close(self):
            pass

    with pytest.raises(LinkcrawlError, match=r"private address \(169.254.7.7"):
        crawl(db, "http://shop.test/", settings={"DOWNLOAD_HANDLERS": {"http": Handler}, **dns})
