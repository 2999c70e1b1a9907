"""Scrapyd's launcher: scrapyduler, reading the schedule file and skipping runs that overlap.

Importing this installs Twisted's reactor, so only Scrapyd's own process may do it.
"""

from __future__ import annotations

import os
import time
from pathlib import Path
from typing import Any, Final

from apscheduler.triggers.interval import IntervalTrigger
from scrapyd.interfaces import IPoller
from scrapyduler.launcher import Launcher as TimedLauncher
from twisted.internet import reactor
from twisted.logger import Logger

from linkcrawl.pipelines.errors import InputError
from linkcrawl.scheduling.cron import CronTrigger
from linkcrawl.scheduling.schedules import Schedule, read_schedules

PROJECT: Final = "linkcrawl"
SCHEDULES_VARIABLE: Final = "LINKCRAWL_SCHEDULES"
# The scheduler's default drops a run if a busy machine is one second late for it.
_LATE_SECONDS: Final = 3600

log = Logger()


class Launcher(TimedLauncher):  # type: ignore[misc]
    def __init__(self, config: Any, app: Any) -> None:
        super().__init__(config, app)
        try:
            _require_password(config)
            schedules = read_schedules(Path(os.environ.get(SCHEDULES_VARIABLE, "schedules.toml")))
        except InputError as error:
            raise SystemExit(f"Error: {error}") from None
        self._scheduler.configure(job_defaults={"misfire_grace_time": _LATE_SECONDS})
        self.schedulers: list[Any] = []  # Those of scrapyd.conf would run by other rules.
        for schedule in schedules:
            self._scheduler.add_job(self.schedule_spider, _trigger(schedule), [schedule])

    def schedule_spider(self, schedule: Schedule) -> None:
        """The scheduler calls this on a thread, and Scrapyd's queue belongs to the reactor's."""
        reactor.callFromThread(self._fire, schedule)

    def _fire(self, schedule: Schedule) -> None:
        queued = [
            message["_job"] for message in self.app.getComponent(IPoller).queues[PROJECT].list()
        ]
        for job in [*queued, *(process.job for process in self.processes.values())]:
            if job.rpartition("_")[0] == schedule.name:
                log.warn(
                    "Skipped {name}: its run {job} has not ended.", name=schedule.name, job=job
                )
                return
        self.scrapyd_scheduler.schedule(
            PROJECT,
            schedule.spider,
            settings=dict(schedule.settings),
            _job=f"{schedule.name}_{time.strftime('%Y%m%dT%H%M%S', time.gmtime())}",
            **schedule.arguments,
        )


def _trigger(schedule: Schedule) -> Any:
    if schedule.cron:
        return CronTrigger(schedule.cron)
    return IntervalTrigger(seconds=schedule.every_seconds)


def _require_password(config: Any) -> None:
    for name in ("username", "password"):
        if not (os.environ.get(f"SCRAPYD_{name.upper()}") or config.get(name, "")):
            raise InputError(
                f"Scrapyd runs any code that it is sent, so it needs a login. "
                f"Set SCRAPYD_{name.upper()}."
            )
