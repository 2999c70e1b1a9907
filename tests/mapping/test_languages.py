"""Names in other languages and scripts."""

import pytest

from linkcrawl.analysis.mapping.records import Records
from tests.support.mapping import directory_of, matches, row_for, rows_of, site_of, table_of

FILMS = table_of(
    *["Dry Season (2017)", "Dry Season (1954)", "Long Tide, The (Marée longue, La) (1987)"],
    *["Orage, L' (1960)", "Sturm, Der (1971)", "A.I. (2001)", "旱季 (1999)", "長い潮 (1988)"],
    *["Glass Harbour (Boli gang wan qu) (2004)", "Сухой сезон (1975)"],
)


@pytest.mark.parametrize(
    ("text", "record"),
    [
        ("Estação Seca (Dry Season, 2017)", "Dry Season (2017)"),
        ("Saison sèche (Dry Season) (1954)", "Dry Season (1954)"),
        ("Trockenzeit / Dry Season (2017)", "Dry Season (2017)"),
        ("干季 Dry Season（2017）", "Dry Season (2017)"),
        ("Долгий прилив The Long Tide", "Long Tide, The (Marée longue, La) (1987)"),
        ("La Marée longue", "Long Tide, The (Marée longue, La) (1987)"),
        ("L’Orage", "Orage, L' (1960)"),
        ("Der Sturm", "Sturm, Der (1971)"),
        ("《旱季》影评", "旱季 (1999)"),
        ("映画「長い潮」の感想", "長い潮 (1988)"),
        ("玻璃港湾曲", "Glass Harbour (Boli gang wan qu) (2004)"),
        ("«Сухой сезон»: рецензия", "Сухой сезон (1975)"),
        ("汉祭", ""),
        ("爱", ""),
    ],
)
def test_titles(tmp_path, text, record):
    assert row_for(tmp_path, text, FILMS).record == record


@pytest.mark.parametrize(
    "body",
    [
        "<p>Titre original : The Long Tide",
        "<p><b>Originaltitel:</b> The Long Tide",
        "<dl><dt>Título original<dd>The Long Tide</dl>",
        "<p>原名：The Long Tide",
        '<div itemscope itemtype="x/Movie"><i itemprop="alternateName">The Long Tide</i></div>',
    ],
)
def test_the_page_may_give_the_original_title(tmp_path, body):
    reader = directory_of(tmp_path, ["Duga plima"], body)
    assert matches(reader, FILMS) == {"/p/0": "Long Tide, The (Marée longue, La) (1987)"}


def test_the_urls_of_a_site_may_keep_the_original_titles(tmp_path):
    titles = {
        "long-tide": "长潮",
        "dry-season": "干季",
        "glass-harbour": "玻璃港",
        "salt-coast": "盐岸",
    }
    pages = {f"/film/{slug}/": f"<h1>{title}</h1>" for slug, title in titles.items()}
    links = "".join(f'<li><a href="/film/{slug}/">{title}</a>' for slug, title in titles.items())
    records = Records.of([slug.replace("-", " ") for slug in titles])
    assert len(matches(site_of(tmp_path, {"/": links, **pages}), records, kind="title")) == 4


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("王小明 教授", "Xiaoming Wang"),
        ("王小明副教授的个人主页", "Xiaoming Wang"),
        ("王　伟", "王伟"),
        ("山田 太郎", "山田太郎"),
        ("山田太郎", "山田 太郎"),
        ("김민수 교수", "김민수"),
    ],
)
def test_people(tmp_path, text, name):
    assert row_for(tmp_path, text, table_of(name, "Noor Jorsen"), kind="person").record == name


def test_common_words_are_no_people(tmp_path):
    words = ["新闻", "首页", "成员", "论文", "联系", "关于", "简介", "방문", "연구실", "お知らせ"]
    sounds = ["Wen Xin", "Ye Shou", "Yuan Cheng", "Wen Lun", "Xi Lian", "Yu Guan", "Jie Jian"]
    assert rows_of(directory_of(tmp_path, words), table_of(*sounds), kind="person") == {}


@pytest.mark.parametrize(
    "entry",
    [
        '<a href="/p/1">Ilse<br>Varnholt</a>',
        '<a href="/p/1"><img><h3>Ilse<br>Varnholt</h3><p>Soft Matter</p></a>',
        '<div><h3>Ilse<br>Varnholt</h3><p>Lecturer</p><a href="/p/1">Website</a></div>',
        '<div><h3>Dr. Ilse Maria<br/>Varnholt</h3><a href="/p/1"><img></a></div>',
        '<div><a href="/p/1"><img></a><br>Ilse<br>Varnholt<br>Robert Castley’s group</div>',
    ],
)
def test_a_name_may_be_split_by_a_line_break(tmp_path, entry):
    records = table_of("Ilse Varnholt", "Noor Jorsen")
    assert matches(site_of(tmp_path, {"/": f"<h1>People</h1>{entry}"}), records) == {
        "/p/1": "Ilse Varnholt"
    }


@pytest.mark.parametrize(("name", "kind"), [("Ilse Varnholt", "person"), ("Long Tide", "title")])
@pytest.mark.parametrize(
    "pages",
    [
        {"/": '<a href="/p/1">x</a>', "/p/1": "<h1>{}<br>{}</h1>"},
        {"/": '<h1>All</h1><div><h3>{}<br>{}</h3><p>96 mins<p><a href="/p/1">more</a></div>'},
        {"/": '<a href="/p/1"><img><div>{}<br>{}</div><div>new</div></a>'},
    ],
)
def test_a_heading_may_be_split_by_a_line_break(tmp_path, name, kind, pages):
    reader = site_of(tmp_path, {url: html.format(*name.split()) for url, html in pages.items()})
    assert matches(reader, table_of(name, "Tide"), kind=kind) == {"/p/1": name}
