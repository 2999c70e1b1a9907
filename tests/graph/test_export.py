import networkx as nx

from linkcrawl.analysis.graph.export import write_graphml
from tests.support.mapping import site_of, whole


def test_graphml_has_one_edge_for_parallel_links_and_only_what_xml_allows(tmp_path):
    pages = {
        "/": '<title>A \x01&amp; B</title><a href="/a"><img></a><a href="/a/">&lt;Ann\x02&gt;</a>',
        "/a": '<a href="/a">self</a><a href="http://far.example/">Far</a>',
    }
    assert write_graphml(site_of(tmp_path, pages), tmp_path / "site.graphml") == (3, 2)
    graph = nx.read_graphml(tmp_path / "site.graphml")
    assert graph.nodes[whole("/")] == {"title": "A & B", "status": 200, "depth": 0}
    assert graph.nodes["http://far.example/"] == {"title": "", "depth": 2}
    assert graph.edges[whole("/"), whole("/a")] == {"anchor": "<Ann>", "links": 2}
