"""Inputs at the size of the link-paths paper: 3 million names, 123,000 pages, 2 million links.

Names are invented, with the skew of real ones: the commonest surname has about 1% of the table, as
Wang has of DBLP, and namesakes are numbered. Pages belong to 25 departments, each with its menu.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from linkcrawl.extract import block_of
from linkcrawl.pipelines.items import Anchor, Link, Page, Place

NAMES, PAGES, DEPARTMENTS = 3_000_000, 123_000, 25
_FACULTY, _STUDENTS = 46, 200  # in each department
_OWN_LINKS = 9  # on a page, beside the menu's 6 and the one to its parent
_MENU = ("Home", "People", "Students", "Research", "Courses", "News")
_TOPICS = """
    Advanced Algorithms Analysis Archive Assignment Biology Compilers Data Design Exam Graphics
    Guide Homework Index Kernel Lecture Logic Manual Memory Midterm Models Networks Notes Overview
    Papers Planning Project Queries Reading Results Robotics Schedule Search Slides Solutions
    Storage Summary Syllabus Systems Theory Tools Tutorial Vision Week Workshop
""".split()


class Campus(NamedTuple):
    pages: Iterator[Page]
    start_urls: list[str]
    truth: dict[str, str]  # the row of each faculty member's name, by the URL of their site


def invented_names(count: int = NAMES, seed: int = 0) -> list[str]:
    rng = np.random.default_rng(seed)
    onsets = [*"bcdfghjklmnprstvwyz", "ch", "sh", "br", "st", "tr", ""]
    syllables = ["".join(s) for s in product(onsets, "aeiou", ["", "", "", *"nrlsmtk", "ng"])]

    def drawn(distinct: int, longest: int) -> list[str]:
        lengths = rng.integers(2, longest + 1, distinct).tolist()
        picks = rng.integers(len(syllables), size=(distinct, longest)).tolist()
        words = [
            "".join(syllables[n] for n in some[:length]).title()
            for some, length in zip(picks, lengths, strict=True)
        ]
        shares = 1 / (np.arange(distinct) + 8.0)  # Zipf's law, flattened at the top
        return [words[n] for n in rng.choice(distinct, count, p=shares / shares.sum()).tolist()]

    middles = rng.choice([*(f" {letter}." for letter in "ABCDEFGHJKLMPRSTW"), *[""] * 40], count)
    names = [
        f"{given}{middle} {surname}"
        for given, middle, surname in zip(
            drawn(100_000, 2), middles.tolist(), drawn(800_000, 3), strict=True
        )
    ]
    totals, seen = Counter(names), Counter[str]()
    for row, name in enumerate(names):
        if totals[name] > 1:
            seen[name] += 1
            names[row] = f"{name} {seen[name]:04}"
    return names


def campus(names: list[str], pages: int = PAGES, seed: int = 0) -> Campus:
    rng = random.Random(seed)
    rows = rng.sample(range(len(names)), DEPARTMENTS * (_FACULTY + _STUDENTS))
    hosts = [f"http://cs.u{number}.test" for number in range(DEPARTMENTS)]
    people = {host: rows[n::DEPARTMENTS] for n, host in enumerate(hosts)}
    truth = {f"{h}/~u{row}/": str(row) for h, some in people.items() for row in some[:_FACULTY]}

    def every_page() -> Iterator[Page]:
        for host, some in people.items():
            members = {row: names[row].rstrip("0123456789 ") for row in some}
            yield from _department(host, members, pages // DEPARTMENTS, rng)

    return Campus(every_page(), [f"{host}/" for host in hosts], truth)


def _department(host: str, people: dict[int, str], size: int, rng: random.Random) -> Iterator[Page]:
    """A tree of pages under the menu, whose pages also link across it."""
    tree = [
        (f"{host}/{label.lower()}" if n else f"{host}/", label, 0) for n, label in enumerate(_MENU)
    ]
    titles: dict[int, str] = {}
    for number, (row, name) in enumerate(people.items()):
        if number < _FACULTY:
            tree.append((f"{host}/people/{row}", name, 1))
            titles[len(tree)] = "Home"
            tree.append((f"{host}/~u{row}/", "Personal Site", len(tree) - 1))
        else:
            titles[len(tree)] = f"{name}'s Home Page"
            tree.append((f"{host}/~u{row}/", name, 2))
    named = [
        n for n, (_, label, _) in enumerate(tree) if n >= len(_MENU) and label != "Personal Site"
    ]
    first_topic = len(tree)
    while len(tree) < size:
        label = " ".join([*rng.sample(_TOPICS, rng.randint(1, 3)), str(rng.randrange(20) or "")])
        tree.append(
            (f"{host}/docs/{len(tree)}.html", label.strip(), rng.randrange(3, len(tree) // 4))
        )

    def links(nodes: list[int], place: Place) -> list[Link]:
        return [Link(tree[n][0], Anchor(tree[n][1], tree[n][1]), place) for n in nodes]

    children: list[list[int]] = [[] for _ in tree]
    for node in range(len(_MENU), size):
        children[tree[node][2]].append(node)
    menu = block_of(links(list(range(len(_MENU))), Place("nav/ul/li/a")))
    for node, (url, label, parent) in enumerate(tree):
        across = [rng.randrange(first_topic, size) for _ in range(_OWN_LINKS - 1)]
        own = links(children[node], Place("main/ul/li/a"))
        own += links(
            [*across, *([rng.choice(named)] if rng.random() < 0.5 else [])], Place("main/p/a")
        )
        own.append(Link(tree[parent][0], Anchor("Up", "Up"), Place("footer/a")))
        title = titles.get(node) or f"{label} | Computer Science"
        yield Page(
            url,
            200,
            "text/html",
            title=title,
            heading=label,
            text=label,
            blocks=(menu, block_of(own)),
        )
