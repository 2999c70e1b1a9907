"""Coverage-guided fuzzing of URL identity: any href is refused, or has one stable spelling.

pip install atheris
python tests/fuzz/urls.py CORPUS_FOLDER -max_total_time=600
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["pipelines"]):
    from linkcrawl.pipelines.urls import MalformedUrlError, Scope, normalise, page_key, resolve

BASE = "http://shop.test/men/list?c=1"
SCOPE = Scope([BASE])
SEEDS = [
    "HTTPS://u:p@bücher.test:443/a/%2e%2E/b;jsessionid=1/(S(abcdefghijklmnop12))/index.html#!/r",
    "../t/100%25-wool%zz?goût=mûre&amp;amp;p=2&utm_source=x&PHPSESSID=7&&a=%41",
    "//[::1]:80/\\a//b?sid=a13ff783b3641957845de",
]


def spell(data):
    for encoding, routes in (("utf-8", True), ("cp1252", False)):
        try:
            url = resolve(data.decode("utf-8", "replace"), BASE, encoding=encoding, routes=routes)
        except MalformedUrlError:
            continue
        if url is not None:
            assert normalise(url, routes=routes) == url
            assert url.isascii()
            assert page_key(url)
            assert url in SCOPE or not url.startswith("http://shop.test/")


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS):
        (corpus / f"seed-{number}").write_text(seed, encoding="utf-8")
    atheris.Setup(sys.argv, spell)
    atheris.Fuzz()
