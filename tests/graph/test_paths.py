import random
from itertools import combinations, islice, pairwise, permutations

import networkx as nx
import numpy as np
import pytest

from linkcrawl.analysis.graph.adjacency import Adjacency
from linkcrawl.analysis.graph.paths import k_shortest_paths
from linkcrawl.analysis.graph.yen import yen_paths


def adjacency(size, edges, starts=(0,)):
    sources, targets = np.array(edges, dtype=np.int64).reshape(-1, 2).T
    return Adjacency.of(size, sources, targets, starts)


def networkx_lengths(size, edges, target, k):
    graph = nx.DiGraph(edges)
    graph.add_nodes_from(range(size))
    if not nx.has_path(graph, 0, target):
        return []
    return [len(path) for path in islice(nx.shortest_simple_paths(graph, 0, target), k)]


def assert_loopless_paths(paths, edges, target):
    assert len(set(paths)) == len(paths)
    for path in paths:
        assert (path[0], path[-1]) == (0, target)
        assert len(set(path)) == len(path)
        assert set(pairwise(path)) <= set(edges)


def random_edges(rng, size):
    return [(rng.randrange(size), rng.randrange(size)) for _ in range(rng.randrange(4 * size))]


@pytest.mark.parametrize("seed", range(60))
def test_loopless_lengths_equal_those_of_networkx(seed):
    rng = random.Random(seed)
    size, k = rng.randint(2, 25), rng.randint(1, 15)
    edges = random_edges(rng, size)
    graph = adjacency(size, edges)
    for target in range(size):
        expected = networkx_lengths(size, edges, target, k)
        for paths in k_shortest_paths(graph, target, k), list(islice(yen_paths(graph, target), k)):
            assert [len(path) for path in paths] == expected
            assert_loopless_paths(paths, edges, target)


@pytest.mark.parametrize("seed", range(8))
def test_lengths_equal_those_of_networkx_behind_a_menu_clique_of_30_pages(seed):
    rng = random.Random(seed)
    menu = range(1, 31)
    edges = [(0, 1), *permutations(menu, 2)]
    for page in range(31, 40):  # pages behind the menu's only door, and a long way round
        edges += [(1, page), (rng.choice([0, 1, page - 1]), page), (page, rng.choice([0, 1]))]
    graph = adjacency(40, edges)
    for target in [1, 17, *range(31, 40)]:
        paths = k_shortest_paths(graph, target, 10)
        assert [len(path) for path in paths] == networkx_lengths(40, edges, target, 10)
        assert_loopless_paths(paths, edges, target)


@pytest.mark.parametrize("seed", range(30))
def test_paths_with_loops_are_as_many_as_the_powers_of_the_matrix_say(seed):
    rng = random.Random(seed)
    size = rng.randint(2, 8)
    edges = random_edges(rng, size)
    matrix = np.zeros((size, size), dtype=object)
    for source, target in edges:
        matrix[source, target] = int(source != target)
    for target in range(size):
        walks, expected = np.eye(size, dtype=int).astype(object)[0], []
        for nodes in range(1, 100):
            expected += [nodes] * min(walks[target], 10)
            walks = walks @ matrix
        paths = k_shortest_paths(adjacency(size, edges), target, 10, loopless=False)
        assert [len(path) for path in paths] == expected[:10]
        assert len(set(paths)) == len(paths)


def test_a_loopless_path_begins_at_any_start_and_passes_no_other():
    graph = adjacency(4, [(0, 1), (1, 2), (0, 3), (3, 2)], starts=(0, 1))
    assert k_shortest_paths(graph, 2, 5) == list(yen_paths(graph, 2)) == [(1, 2), (0, 3, 2)]


def test_the_order_of_the_edges_changes_nothing():
    edges = list(combinations(range(7), 2))
    assert k_shortest_paths(adjacency(7, edges), 6, 9) == k_shortest_paths(
        adjacency(7, edges[::-1]), 6, 9
    )
