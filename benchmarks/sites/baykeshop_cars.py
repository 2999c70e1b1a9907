# /// script
# requires-python = ">=3.11"
# dependencies = ["baykeshop==1.2.6", "django==4.2.26", "waitress==3.0.2", "vega-datasets==0.9.0"]
# ///
"""BaykeShop, a Chinese shop on Django, in its own templates, with 203 cars, from its home page.

Categories are the only filters: a tree (origin > make), shown as rows of links over the products,
beside links that sort. The home page shows some products of each top category.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

import django
from django.conf import settings
from django.core.management import call_command
from site_kit import Run, django_templates, half_the_cars

urlpatterns: list[Any] = []


def populate() -> Iterator[tuple[str, str, str]]:
    from baykeshop.apps.shop.models import BaykeShopBrand, BaykeShopCategory, BaykeShopSPU

    brand = BaykeShopBrand.objects.create(name="Garage")
    for car in half_the_cars():
        origin, _ = BaykeShopCategory.objects.get_or_create(name=car.origin)
        make, _ = BaykeShopCategory.objects.get_or_create(name=car.make, parent=origin)
        product = BaykeShopSPU.objects.create(title=car.name, brand=brand)
        product.category.add(make)
        product.baykeshopsku_set.create(
            price=car.pounds, cost_price=1, discount_price=1, stock=1, img="car.png"
        )
        yield from ((f"/spu/{product.pk}/", "分类", name) for name in (car.origin, car.make))


def main() -> None:
    run = Run(__doc__, reuse=True)
    contrib = ("auth", "contenttypes", "sessions", "messages", "staticfiles")
    settings.configure(
        **run.django_settings(),
        INSTALLED_APPS=[
            *(f"django.contrib.{name}" for name in contrib),
            "baykeshop.common.AdminConfig",
            *(f"baykeshop.apps.{name}" for name in ("user", "article", "system", "shop")),
            *("rest_framework", "captcha", "tinymce"),
        ],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=django_templates(),
        LANGUAGE_CODE="zh-hans",
        BASE_DIR=run.workdir,
    )
    django.setup()
    from django.contrib import admin
    from django.urls import include, path

    urlpatterns.extend([path("admin/", admin.site.urls), path("", include("baykeshop.urls"))])
    if not run.is_filled:
        with redirect_stdout(sys.stderr):
            call_command("migrate", verbosity=0)
            call_command("initdata")
        with django.db.transaction.atomic():
            run.write_truth(populate())
    run.serve_django("/")


if __name__ == "__main__":
    main()
