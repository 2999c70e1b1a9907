"""Map a site's pages to a table of people, and rank the people by the pages that link to them.

python examples/most_linked_people.py https://cs.example.edu/ people.csv
"""

import sys

import linkcrawl

url, people = sys.argv[1:]
with linkcrawl.Store("department.db") as store:
    store.crawl(linkcrawl.CrawlOptions(spider="site", urls=[url]))
    matches = store.map(linkcrawl.RecordSource(people, column="name"))
    graph = store.graph()

linking = {row: len(graph.pred[row.url]) for row in matches.rows if row.status == "matched"}
for row in sorted(linking, key=linking.get, reverse=True)[:5]:
    print(f"{row.record}: {row.url}, linked from {linking[row]} pages")
    for path in matches.explain(row.url).paths[:1]:
        print("  " + " > ".join(step.anchor or "start" for step in path))
