# /// script
# requires-python = "==3.9.*"
# dependencies = [
#     "markupsafe==2.0.1",
#     "pip==23.2.1",
#     "setuptools==69.5.1",
#     "vega-datasets==0.9.0",
#     "waitress==3.0.2",
#     "wheel==0.45.1",
# ]
# ///
"""A Shuup shop in its theme Classic Gray, with one product for each car.

The start is a home page over a category for each origin. Inside one, "Manufacturers" are
named checkboxes with opaque ids. They stand in no form: a script turns them into a query string.
Shuup's metadata is malformed, so an older pip adds it to this script's environment.
"""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

from site_kit import NoMigrations, Run, call, cars

FILTERS = {
    "filter_products_by_manufacturer": True,
    "sort_products_by_name": True,
    "sort_products_by_price": True,
}


def configure(run: Run) -> None:
    import django
    from django.conf import settings

    os.environ["SHUUP_WORKBENCH_BASE_DIR"] = str(run.workdir / "base")
    (run.workdir / "base").mkdir(exist_ok=True)
    from shuup_workbench.settings import base_settings

    stock = {name: value for name, value in vars(base_settings).items() if name.isupper()}
    ours = {"DEBUG": False, "SHUUP_TELEMETRY_ENABLED": False, "ROOT_URLCONF": stock["ROOT_URLCONF"]}
    settings.configure(
        **{**stock, **run.django_settings(), **ours}, MIGRATION_MODULES=NoMigrations()
    )
    django.setup()


def open_shop() -> Any:
    from django.core.management import call_command
    from shuup.core.models import Shop
    from shuup.front.utils.sorts_and_filters import set_configuration

    call_command("migrate", run_syncdb=True, verbosity=0)
    call_command("shuup_init", stdout=sys.stderr)
    Shop.objects.update(maintenance_mode=False)
    shop = Shop.objects.get()
    set_configuration(shop=shop, data=FILTERS)
    return shop


def populate(shop: Any) -> Iterator[tuple[str, str, str]]:
    from shuup.core import models
    from shuup.core.catalog import ProductCatalog

    tax_class = models.TaxClass.objects.create(name="Cars")
    supplier = models.Supplier.objects.get()
    supplier.supplier_modules.set(models.SupplierModule.objects.all())
    origins = {}
    for name in sorted({car.origin for car in cars()}):
        origins[name] = models.Category.objects.create(name=name, status=1)
        origins[name].shops.add(shop)
    for car in cars():
        product = models.Product.objects.create(
            sku=str(car.number),
            name=car.name,
            manufacturer=models.Manufacturer.objects.get_or_create(name=car.make)[0],
            type=models.ProductType.objects.first(),
            tax_class=tax_class,
            sales_unit=models.SalesUnit.objects.first(),
        )
        offer = models.ShopProduct.objects.create(
            shop=shop, product=product, default_price_value=car.pounds
        )
        offer.categories.add(origins[car.origin])
        offer.suppliers.add(supplier)
        ProductCatalog.index_shop_product(offer)
        path = f"/p/{product.pk}-{product.slug}/"
        yield from [(path, "Category", car.origin), (path, "Manufacturers", car.make)]


def main() -> None:
    run = Run(__doc__, reuse=True)
    if not find_spec("shuup"):
        install = [sys.executable, "-m", "pip", "install", "--quiet"]
        call([*install, "shuup==3.1.0"])
        call([*install, "django-enumfields==2.1.1"])  # The release that Shuup asks for needs 3.8.
        importlib.invalidate_caches()
    configure(run)

    from django.db import transaction

    if not run.is_filled:
        shop = open_shop()
        with transaction.atomic():
            run.write_truth(populate(shop))
    run.serve_django("/")


if __name__ == "__main__":
    main()
