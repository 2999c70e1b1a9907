# /// script
# requires-python = ">=3.11"
# dependencies = ["trac==1.6", "setuptools==79.0.1", "waitress==3.0.2", "vega-datasets==0.9.0"]
# ///
"""Trac with one ticket for each of 203 cars, as an anonymous visitor sees a new project.

Facets: Component (origin), Version (cylinders) and Milestone (years). A ticket links each of them
to a query; the stock reports and the roadmap group by them. Type, priority, status, reporter and
date are the same for all tickets. The wiki holds no manual.
"""

from __future__ import annotations

import os

from site_kit import Run, half_the_cars
from trac.env import Environment
from trac.ticket.model import Component, Milestone, Ticket, Version
from trac.web.main import dispatch_request
from trac.wiki.model import WikiPage


def main() -> None:
    run = Run(__doc__)
    env = Environment(str(run.workdir), create=True, options=[("project", "name", "Garage")])
    facts = {
        car: {"component": car.origin, "version": f"{car.cylinders} cyl", "milestone": car.years}
        for car in half_the_cars()
    }
    truth: list[tuple[str, str, str]] = []
    with env.db_transaction as db:
        for model in (Component, Version, Milestone):
            field = model.__name__.lower()
            db(f"DELETE FROM {field}")
            for name in sorted({values[field] for values in facts.values()}):
                choice = model(env)
                choice.name = name
                choice.insert()
        for car, values in facts.items():
            ticket = Ticket(env)
            ticket.populate({"summary": car.name, "status": "new", "reporter": "garage", **values})
            ticket["description"], ticket["owner"] = f"It weighs {car.pounds} pounds.", ""
            number = ticket.insert()
            truth += [(f"/ticket/{number}", name.title(), value) for name, value in values.items()]
        home = WikiPage(env, "WikiStart")
        home.text = "= Garage\n\nSee [query:status!=closed the open tickets]."
        home.save("garage", "")
    run.write_truth(truth)
    os.environ["TRAC_ENV"] = str(run.workdir)
    run.serve_wsgi(dispatch_request, "/")


if __name__ == "__main__":
    main()
