# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "django==5.2.20",
#     "django-haystack==3.4.0",
#     "django-oscar==4.2.1",
#     "django-treebeard==7.0.3",
#     "sorl-thumbnail==13.5.0",
#     "vega-datasets==0.9.0",
#     "waitress==3.0.2",
#     "whoosh-reloaded==2.7.5",
# ]
# ///
"""A django-oscar shop (Haystack on Whoosh) selling the car models of vega-datasets.

Facets: a category tree (origin > make), "Cylinders" and "Model years". A model can span several
bands of years, and Oscar joins two values of one facet with OR, so such a link widens the result.

The truth names the category tree "Show results for", its only heading, and holds both
levels. Item pages recommend other items. All templates are Oscar's own.
"""

from __future__ import annotations

import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import django
import oscar
import oscar.defaults
from django.conf import settings
from django.core.management import call_command
from site_kit import NoMigrations, Run, cars, django_templates

CATEGORY_HEADING = "Show results for"
FACETS = {"cylinders": "Cylinders", "years": "Model years"}
# Haystack finds indexes only in <app>/search_indexes.py, so one is laid in the workdir.
INDEX_MODULE = """\
from haystack import indexes
from oscar.apps.search import search_indexes


class CarIndex(search_indexes.ProductIndex):
    cylinders = indexes.MultiValueField()
    years = indexes.MultiValueField()

    def read_queryset(self, using=None):
        # Same products, without Oscar's prefetching, which doubles the time per page.
        return self.get_model().objects.all()

    def prepare_cylinders(self, product):
        return product.attr.cylinders.split(", ")

    def prepare_years(self, product):
        return product.attr.years.split(", ")
"""
urlpatterns: list[Any] = []


def configure(run: Run) -> None:
    """Set up an Oscar project with a fresh database and search index."""
    workdir = run.workdir
    (workdir / "showroom").mkdir(exist_ok=True)
    (workdir / "showroom" / "__init__.py").touch()
    (workdir / "showroom" / "search_indexes.py").write_text(INDEX_MODULE)
    sys.path.insert(0, str(workdir))
    (workdir / "media").mkdir(exist_ok=True)
    placeholder = Path(oscar.__file__).parent / "static/oscar/img/image_not_found.jpg"
    shutil.copy(placeholder, workdir / "media")

    options = {k: v for k, v in vars(oscar.defaults).items() if k.startswith("OSCAR_")}
    options["OSCAR_SEARCH_FACETS"] = {
        "fields": {code: {"name": name, "field": code} for code, name in FACETS.items()},
        "queries": {},
    }
    settings.configure(
        **options,
        **run.django_settings(),
        INSTALLED_APPS=[*oscar.INSTALLED_APPS, "sorl.thumbnail", "showroom"],
        # Creating the tables directly is much quicker than replaying Oscar's migrations.
        MIGRATION_MODULES=NoMigrations(),
        HAYSTACK_CONNECTIONS={
            "default": {
                "ENGINE": "haystack.backends.whoosh_backend.WhooshEngine",
                "PATH": str(workdir / "whoosh"),
                "EXCLUDED_INDEXES": ["oscar.apps.search.search_indexes.ProductIndex"],
            }
        },
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "oscar.apps.basket.middleware.BasketMiddleware",
        ],
        TEMPLATES=django_templates(
            "oscar.apps.search.context_processors.search_form",
            "oscar.apps.checkout.context_processors.checkout",
            "oscar.core.context_processors.metadata",
        ),
    )
    django.setup()

    from django.apps import apps
    from django.urls import include, path

    urlpatterns.append(path("i18n/", include("django.conf.urls.i18n")))
    urlpatterns.append(path("", include(apps.get_app_config("oscar").urls[0])))


def repair_last_page() -> None:
    """Always ask Haystack for a whole page.

    Its Whoosh backend derives the page number from the length of the slice, so a short
    last page repeats earlier products and omits others, and would contradict the truth.
    """
    from django.core.paginator import Page, Paginator
    from oscar.apps.search.views.base import BaseSearchView

    class WholePagePaginator(Paginator):
        def page(self, number: Any) -> Page:
            number = self.validate_number(number)
            start = (number - 1) * self.per_page
            return Page(self.object_list[start : start + self.per_page], number, self)

    BaseSearchView.paginator_class = WholePagePaginator


def load_models() -> dict[tuple[str, str, str, int], set[str]]:
    """Map each (name, make, origin, cylinders) to the bands of years it was sold in."""
    models = defaultdict(set)
    for car in cars():
        models[car.name, car.make, car.origin, car.cylinders].add(car.years)
    return models


def populate() -> None:
    """Create the tables, the products and the search index."""
    from django.db import transaction
    from oscar.apps.catalogue.categories import create_from_breadcrumbs
    from oscar.apps.catalogue.models import Product, ProductClass
    from oscar.apps.partner.models import Partner

    call_command("migrate", run_syncdb=True, verbosity=0)
    with transaction.atomic():
        kind = ProductClass.objects.create(name="Car", track_stock=False)
        for code, name in FACETS.items():
            kind.attributes.create(code=code, name=name, type="text")
        dealer = Partner.objects.create(name="Dealer")
        products: list[Any] = []
        for (name, make, origin, cylinders), bands in load_models().items():
            product = Product(product_class=kind, title=name)
            product.attr.cylinders = str(cylinders)
            product.attr.years = ", ".join(sorted(bands))
            product.save()
            product.categories.add(create_from_breadcrumbs(f"{origin} > {make}"))
            product.stockrecords.create(partner=dealer, partner_sku=product.pk, price=Decimal(999))
            product.recommended_products.add(*products[-2:])
            products.append(product)
    call_command("update_index", verbosity=0)


def truth() -> Iterator[tuple[str, str, str]]:
    """Read categories and attributes back from the served database."""
    from oscar.apps.catalogue.models import Product

    for product in Product.objects.order_by("pk"):
        path = product.get_absolute_url()
        for category in product.categories.get().get_ancestors_and_self():
            yield path, CATEGORY_HEADING, category.name
        for code, name in FACETS.items():
            yield from ((path, name, value) for value in getattr(product.attr, code).split(", "))


def main() -> None:
    run = Run(__doc__, reuse=True)
    configure(run)
    repair_last_page()
    if not run.is_filled:
        populate()
        run.write_truth(truth())
    run.serve_django("/catalogue/")


if __name__ == "__main__":
    main()
