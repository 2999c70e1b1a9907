# /// script
# requires-python = ">=3.11,<3.13"
# dependencies = [
#     "cartridge==1.3.4",
#     "django==4.0.10",
#     "mezzanine==6.1.1",
#     "setuptools<80",
#     "vega-datasets==0.9.0",
#     "waitress==3.0.2",
# ]
# ///
"""A Cartridge shop on Mezzanine, in their own templates, with one product for each car.

The start is a home page, and no listing holds everything. Categories are the only filters: a tree
(origin > make) and three bands of years, shown in a drop-down menu, a side tree and the footer.
"""

from __future__ import annotations

import locale
from collections.abc import Iterator
from typing import Any

import django
from django.conf import settings
from django.core.management import call_command
from mezzanine.utils.conf import set_dynamic_settings
from site_kit import Run, cars, django_templates

# Cartridge takes its money format from a system locale, and a bare system has none with one.
MONEY = {
    "currency_symbol": "$",
    "int_curr_symbol": "USD ",
    "frac_digits": 2,
    "mon_decimal_point": ".",
    "p_cs_precedes": 1,
    "p_sep_by_space": 0,
    "p_sign_posn": 1,
}
urlpatterns: list[Any] = []


def configure(run: Run) -> None:
    contrib = "admin auth contenttypes redirects sessions sites sitemaps messages staticfiles"
    options = run.django_settings() | {
        "DEBUG": False,
        "LANGUAGE_CODE": "en",
        "TIME_ZONE": "UTC",
        "USE_I18N": False,
        "SHOP_CURRENCY_LOCALE": "C.UTF-8",
        "PROJECT_ROOT": str(run.workdir),
        "PACKAGE_NAME_FILEBROWSER": "filebrowser_safe",
        "PACKAGE_NAME_GRAPPELLI": "grappelli_safe",
        "OPTIONAL_APPS": ["filebrowser_safe", "grappelli_safe"],
        "INSTALLED_APPS": [
            *(f"django.contrib.{name}" for name in contrib.split()),
            *(f"mezzanine.{name}" for name in ("boot", "conf", "core", "generic", "pages")),
            "cartridge.shop",
        ],
        "MIDDLEWARE": [
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "cartridge.shop.middleware.ShopMiddleware",
            "mezzanine.core.request.CurrentRequestMiddleware",
            "mezzanine.pages.middleware.PageMiddleware",
        ],
        "TEMPLATES": django_templates(
            "django.template.context_processors.static",
            "django.template.context_processors.media",
            "mezzanine.conf.context_processors.settings",
            "mezzanine.pages.context_processors.page",
        ),
    }
    set_dynamic_settings(options)
    settings.configure(**options)
    django.setup()

    from django.urls import include, path
    from django.views.generic import TemplateView

    urlpatterns.append(path("shop/", include("cartridge.shop.urls")))
    urlpatterns.append(path("", TemplateView.as_view(template_name="index.html"), name="home"))
    urlpatterns.append(path("", include("mezzanine.urls")))


def populate() -> Iterator[tuple[str, str, str]]:
    from cartridge.shop.models import Category, Product

    for car in cars():
        origin, _ = Category.objects.get_or_create(title=car.origin)
        make, _ = Category.objects.get_or_create(title=car.make, parent=origin)
        years, _ = Category.objects.get_or_create(title=car.years)
        product = Product.objects.create(title=car.name, available=True, unit_price=car.pounds)
        product.variations.create(default=True, unit_price=car.pounds)
        product.categories.add(origin, make, years)
        for category in (origin, make, years):
            yield product.get_absolute_url(), "Category", category.title


def main() -> None:
    run = Run(__doc__, reuse=True)
    conventions = locale.localeconv() | MONEY
    locale.localeconv = lambda: conventions
    configure(run)
    if not run.is_filled:
        call_command("migrate", verbosity=0)
        with django.db.transaction.atomic():
            run.write_truth(populate())
    run.serve_django("/")


if __name__ == "__main__":
    main()
