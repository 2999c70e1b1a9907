"""Coverage-guided fuzzing of the extractor: any bytes give a page or a refusal.

pip install atheris
python tests/fuzz/extractor.py CORPUS_FOLDER -max_total_time=600
"""

import json
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["linkcrawl", "pipelines"]):
    from linkcrawl.extract import Extractor, PageRefusedError
    from linkcrawl.pipelines.urls import normalise

URL = "http://shop.test/men/list?c=1"
SEEDS = [
    b'<meta charset="shift_jis"><base href="/v2/"><link rel="canonical next" href="?p=\x82\xa0">'
    b'<meta http-equiv=refresh content="0;url=/x"><meta name=robots content=none><title>T</title>',
    b"<nav><h2>Colour</h2><ul>" + b'<li class=active><a href="a#!b">Red <span>(3)</span></a>' * 10,
    b'<form id=f action="/s"><legend>Fit</legend><input type=checkbox name=c value=1 id=a checked>'
    b"<label for=a>Slim</label><select name=s><option selected>S<option value=/u>M</select>"
    b'<button name=b value=2>B</button></form><input form=f type=radio name=r data-url="/r">R 3',
    b'<script type="application/ld+json">{"@graph":[{"@type":"Product","a":["\\ud800",1e9]}]}'
    b"</script><div itemscope itemtype=P><p itemprop='a b' itemscope><i itemprop=c>x</div>",
    b"<table><thead><tr><th>A<tbody><tr><td><a href=/1><img alt=x></a>1<td>2</table><dl><dt>A<dd>B",
    b'<frameset><frame src="a"></frameset><area href="mailto:a"><a href=//[::1]:80><h3>a</h3><p>b',
]
remembering = Extractor(routes=True)


def extract(body):
    headers = {"content-type": "text/html"}
    try:
        page = Extractor(routes=True).page(URL, 200, headers, body, 0.0)
    except PageRefusedError:
        return
    assert remembering.page(URL, 200, headers, body, 0.0) == page
    json.dumps(page.data, allow_nan=False, ensure_ascii=False).encode()
    for link in page.links():
        assert normalise(link.target, routes=True) == link.target
        assert link.anchor.number is None or 0 <= link.anchor.number < 2**63


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS):
        (corpus / f"seed-{number}").write_bytes(seed)
    atheris.Setup(sys.argv, extract)
    atheris.Fuzz()
