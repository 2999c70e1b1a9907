"""Scrapy settings. Any of them can be changed for one crawl with `-s NAME=VALUE`."""

import os
import sys

from linkcrawl.locations import default_store

BOT_NAME = "linkcrawl"
SPIDER_MODULES = ["linkcrawl.spiders"]
COMMANDS_MODULE = "linkcrawl.crawling.commands"
ADDONS = {"linkcrawl.Addon": 900}
ASYNCIO_EVENT_LOOP = "linkcrawl.crawling.fetching.loop.CrawlLoop"
LOG_FORMATTER = "linkcrawl.crawling.logs.QuietLogFormatter"

LINKCRAWL_STORE = default_store()
# With this set, all workers that run the same command share one crawl.
LINKCRAWL_REDIS_URL = os.environ.get("LINKCRAWL_REDIS_URL")
LINKCRAWL_WORKER_TIMEOUT = 15  # seconds of silence after which a worker's URLs go to others
# Commands to run when a crawl ends, one a line, such as "attributes -o items.csv".
LINKCRAWL_ANALYSIS = ""
# An unattended crawl is marked as suspect if it finds less than this share of the last one's items.
# Catalogues turn over by a few percent a night; a loss of half is a block, outage or redesign.
LINKCRAWL_LEAST_SHARE = 0.5
# With --refresh, an item's page is asked for again at this age, whatever its listings say.
LINKCRAWL_REFRESH_DAYS = 30

# Whether a guided crawl reads the product feed of a shop whose pages show that it has one.
LINKCRAWL_FEEDS = True

# Politeness.
USER_AGENT = "linkcrawl (a link graph crawler; obeys robots.txt)"
ROBOTSTXT_USER_AGENT = "linkcrawl"
ROBOTSTXT_OBEY = True
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_DELAY = 0.25
DOWNLOAD_DELAY_JITTER = 0  # so that the delay is the least time
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 0.5
CONCURRENT_REQUESTS = 16
CONCURRENT_REQUESTS_PER_DOMAIN = 2
# A site's own choice of language is the one that its visitors see, so none is asked for.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}

# Limits. The largest real pages are about 15 MB, and many servers refuse URLs over 8 kB.
DOWNLOAD_MAXSIZE = 20 * 2**20  # after decompression
DOWNLOAD_TIMEOUT = 30
URLLENGTH_LIMIT = 8_000
REDIRECT_MAX_TIMES = 20  # as in browsers
# With a tenth of all responses failing, six tries lose one page in a million.
RETRY_TIMES = 5
RETRY_HTTP_CODES = [408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524]
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"  # The summary counts them.
LINKCRAWL_TIMEOUT_RETRIES = 2  # fewer, since each costs a whole DOWNLOAD_TIMEOUT
LINKCRAWL_MAX_RETRY_AFTER = 3_600
LINKCRAWL_RESOLVER = "aiohttp.resolver.ThreadedResolver"

# Rendering.
SPLASH_URL = os.environ.get("SPLASH_URL", "http://127.0.0.1:8050")
LINKCRAWL_CHROMIUM = os.environ.get("LINKCRAWL_CHROMIUM")
LINKCRAWL_RENDER_QUIET = 0.25  # seconds without a change after which a page counts as built
LINKCRAWL_RENDER_SCROLLS = 200
LINKCRAWL_RENDER_TIMEOUT = 60

# Each of these opens a local server that runs code.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

# For plug-ins that need Twisted, under `scrapy`. On Windows its loop cannot start a browser.
# `linkcrawl` and the Python interface run none, so that a process can crawl again.
TWISTED_REACTOR_ENABLED = sys.platform != "win32"

CONCURRENT_ITEMS = 1  # A response gives one item, and each idle worker costs a task.
WARN_ON_GENERATOR_RETURN_VALUE = False
LOG_LEVEL = "INFO"

# Scrapy's cookie middleware would otherwise download the public suffix list, which it also ships.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
