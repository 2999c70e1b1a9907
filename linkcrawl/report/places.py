"""The data of the map of extracted ZIP codes: the second paper's Figure 7."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from linkcrawl.pipelines.results import MappingRow, Outcome
from linkcrawl.pipelines.wording import counted

# West, east, south and north of the 48 adjoining states. The map grows for a code beyond them.
_MAINLAND = (-125.5, -66.0, 24.0, 50.0)
_MARGIN_DEGREES = 2.0
_CELL_DEGREES = 0.5  # of the dots that draw the land


def records_by_zip_code(outcome: Outcome[MappingRow]) -> dict[str, list[str]]:
    extracted = outcome.summary.get("extracted", {})
    records = defaultdict(list)
    for row in outcome.rows:
        if code := extracted.get(row.url, {}).get("zip"):
            records[code].append(row.record)
    return records


def places_data(records: dict[str, list[str]]) -> dict[str, Any] | None:
    """None if no code is a real one. This needs the extra `zip`."""
    import zipcodes

    places = {
        entry["zip_code"]: (float(entry["long"]), float(entry["lat"]), entry)
        for entry in zipcodes.list_all()  # type: ignore[no-untyped-call]
        if entry["lat"] and float(entry["lat"]) and entry["zip_code_type"] != "MILITARY"
    }
    known = sorted(records.keys() & places.keys(), key=lambda code: (-len(records[code]), code))
    if not known:
        return None
    west, east, south, north = _bounds([places[code][:2] for code in known])
    land = {
        (_snapped(longitude), _snapped(latitude))
        for longitude, latitude, _ in places.values()
        if west < longitude < east and south < latitude < north
    }
    unknown = len(records) - len(known)
    return {
        **{"west": west, "east": east, "south": south, "north": north},
        "cell": _CELL_DEGREES,
        "land": sorted(land),
        "points": [_point(*places[code], records[code]) for code in known],
        "note": f"Left out {counted(unknown, 'unknown ZIP code')}." if unknown else "",
    }


def _point(longitude: float, latitude: float, entry: Any, records: list[str]) -> dict[str, Any]:
    return {
        "zip": entry["zip_code"],
        "name": f"{entry['city']}, {entry['state']}",
        "longitude": longitude,
        "latitude": latitude,
        "records": records,
    }


def _bounds(points: list[tuple[float, float]]) -> tuple[float, float, float, float]:
    west, east, south, north = _MAINLAND
    longitudes, latitudes = zip(*points, strict=True)
    return (
        min(west, min(longitudes) - _MARGIN_DEGREES),
        max(east, max(longitudes) + _MARGIN_DEGREES),
        min(south, min(latitudes) - _MARGIN_DEGREES),
        max(north, max(latitudes) + _MARGIN_DEGREES),
    )


def _snapped(degrees: float) -> float:
    return round(degrees / _CELL_DEGREES) * _CELL_DEGREES
