"""When a cron time falls due, by cron's own rules, which are not those of Scrapyd's scheduler.

A day of the month and a weekday are alternatives. When the clocks change, a time with a fixed hour
and minute is neither skipped nor run twice.
"""

from __future__ import annotations

import re
from datetime import UTC, datetime

from apscheduler.triggers.base import BaseTrigger
from cronsim import CronSim, CronSimError

from linkcrawl.pipelines.errors import InputError

_FIELDS = 5


class CronTrigger(BaseTrigger):  # type: ignore[misc]
    def __init__(self, cron: str) -> None:
        if len(cron.split()) != _FIELDS:
            raise InputError(
                f"{cron!r} is no cron time: give minute, hour, day, month and weekday."
            )
        # Cron's week starts on Sunday, but people also write "sat-sun".
        self._cron = re.sub(r"(?<!sun)-sun", "-7", cron.lower()).replace("last", "L")
        try:
            CronSim(self._cron, datetime.now(UTC))
        except CronSimError as error:
            raise InputError(f"{cron!r} is no cron time: {error}.") from None

    def get_next_fire_time(self, previous: datetime | None, now: datetime) -> datetime | None:
        """In the zone of `now`."""
        start = previous or now
        # In an hour that comes twice, a later time on the clock may be past already.
        later = (due for due in CronSim(self._cron, start) if due.timestamp() > start.timestamp())
        return next(later, None)
