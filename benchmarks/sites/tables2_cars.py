# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "django==5.2.20",
#     "django-filter==26.2",
#     "django-tables2==3.0.1",
#     "waitress==3.0.2",
#     "vega-datasets==0.9.0",
# ]
# ///
"""A django-tables2 table of 203 cars under a django-filter form.

Facets: Origin (a select), Cylinders (checkboxes) and Year (a select), in one GET form with a text
box. Every column sorts. The table, pager and widgets are stock; neither library has a whole page,
so the few lines around them are written here.
"""

from __future__ import annotations

from typing import Any

import django
from django.conf import settings
from site_kit import Run, django_templates, half_the_cars, write

APP = "garage"
FACETS = ("origin", "cylinders", "year")
LIST = """{% load django_tables2 %}<!doctype html><title>Cars</title><h1>Cars</h1>
<form method="get">{{ filter.form.as_p }}<button>Filter</button></form>{% render_table table %}"""
DETAIL = """<!doctype html><title>{{ car.name }}</title><h1>{{ car.name }}</h1>
<p>It weighs {{ car.pounds }} pounds.</p><a href="/cars/">Back to the list</a>"""
urlpatterns: list[Any] = []


def define_site() -> Any:
    """Define the car model and its two views, and return the model."""
    import django_filters as filters
    import django_tables2 as tables
    from django.db import models
    from django.forms import CheckboxSelectMultiple
    from django.urls import path
    from django.views.generic import DetailView
    from django_filters.views import FilterView

    class Car(models.Model):
        name = models.CharField(max_length=60)
        pounds = models.IntegerField()
        origin = models.CharField(max_length=10)
        cylinders = models.IntegerField()
        year = models.IntegerField()

        class Meta:
            app_label = APP
            ordering = ("id",)

    class CarTable(tables.Table):
        name = tables.Column(linkify=("car", [tables.A("pk")]))
        pounds = tables.Column()

    class CarFilter(filters.FilterSet):
        name = filters.CharFilter(lookup_expr="icontains")
        origin = filters.AllValuesFilter()
        cylinders = filters.AllValuesMultipleFilter(widget=CheckboxSelectMultiple)
        year = filters.AllValuesFilter()

    class CarList(tables.SingleTableMixin, FilterView):
        model, table_class, filterset_class = Car, CarTable, CarFilter

    urlpatterns.append(path("cars/", CarList.as_view()))
    urlpatterns.append(path("cars/<int:pk>/", DetailView.as_view(model=Car), name="car"))
    return Car


def main() -> None:
    run = Run(__doc__)
    run.add_empty_package(APP)
    write(run.workdir / "templates" / APP / "car_filter.html", LIST)
    write(run.workdir / "templates" / APP / "car_detail.html", DETAIL)
    apps = [
        "django.contrib.auth",
        "django.contrib.contenttypes",
        "django_filters",
        "django_tables2",
    ]
    settings.configure(
        **run.django_settings(), INSTALLED_APPS=[*apps, APP], TEMPLATES=django_templates()
    )
    django.setup()
    model = define_site()
    from django.db import connection

    with connection.schema_editor() as editor:
        editor.create_model(model)
    model.objects.bulk_create(
        model(car.number, car.name, car.pounds, car.origin, car.cylinders, car.year)
        for car in half_the_cars()
    )
    run.write_truth(
        (f"/cars/{car.number}/", name.title(), getattr(car, name))
        for car in half_the_cars()
        for name in FACETS
    )
    run.serve_django("/cars/")


if __name__ == "__main__":
    main()
