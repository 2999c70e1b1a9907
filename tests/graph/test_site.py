from linkcrawl.analysis.graph.site import SiteGraph
from linkcrawl.pipelines.items import Page
from tests.support.stores import stored


def test_ties_are_broken_alike_on_every_port(tmp_path):
    def order(port):
        pages = [Page(f"http://site.test:{port}/{number}", 200) for number in range(20)]
        (folder := tmp_path / str(port)).mkdir()
        site = SiteGraph.of(stored(folder, pages, start=pages[0].url))
        return [site.urls[node].rpartition("/")[2] for node in site.precedence.argsort().tolist()]

    assert order(8000) == order(9123)
