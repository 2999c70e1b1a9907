from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from linkcrawl.scheduling.cron import CronTrigger

BERLIN = ZoneInfo("Europe/Berlin")


def runs(cron, start, count):
    now, previous, found = datetime.fromisoformat(start).astimezone(BERLIN), None, []
    for _ in range(count):
        now = previous = CronTrigger(cron).get_next_fire_time(previous, now)
        found.append(f"{now:%a %d %H:%M%z}")
    return found


@pytest.mark.parametrize(
    ("cron", "days"),
    [
        ("0 4 1,15 * fri", "Fri 04, Fri 11, Tue 15, Fri 18"),
        ("0 4 * * 1", "Mon 07, Mon 14, Mon 21, Mon 28"),
        ("0 4 * * Sat-Sun", "Sat 05, Sun 06, Sat 12, Sun 13"),
        ("0 4 last * *", "Thu 31, Sun 31, Tue 30, Fri 31"),
    ],
)
def test_days_are_chosen_as_cron_does(cron, days):
    assert ", ".join(run[:6] for run in runs(cron, "2025-07-02T00:00Z", 4)) == days


def test_a_fixed_time_runs_once_when_the_clocks_go_back():
    nights = ["Sun 26 02:30+0200", "Mon 27 02:30+0100"]
    assert runs("30 2 * * *", "2025-10-25T12:00Z", 2) == nights
    assert runs("30 2 * * *", "2025-10-26T02:10+01:00", 1) == nights[1:]  # after a restart


def test_a_fixed_time_still_runs_when_the_clocks_skip_it():
    assert runs("30 2 * * *", "2025-03-29T12:00Z", 2) == ["Sun 30 03:00+0200", "Mon 31 02:30+0200"]


def test_an_hourly_time_stays_hourly():
    hours = ["Sun 26 02:30+0200", "Sun 26 02:30+0100", "Sun 26 03:30+0100"]
    assert runs("30 * * * *", "2025-10-26T00:00Z", 3) == hours
