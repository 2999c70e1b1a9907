"""Scrapy's download errors, as the reasons that the store keeps."""

from __future__ import annotations

import os
import ssl
from http import HTTPStatus

from scrapy import exceptions
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.settings import BaseSettings

from linkcrawl.crawling.reasons import FetchError, Reason, RefusedError

# Each decompressor has errors of its own, with no base in common.
_LIBRARIES = ("scrapy", "twisted", "zlib", "struct", "brotli", "backports", "compression")


def check_status(response: Response, settings: BaseSettings) -> None:
    """An error status that has outlasted the retries is a `FetchError`, not a page."""
    status = response.status
    if status != HTTPStatus.OK and status in map(int, settings.getlist("RETRY_HTTP_CODES")):
        raise FetchError(f"HTTP {status}", status=status)


def is_foreseen(error: BaseException) -> bool:
    """Whether a site can cause it. Any other is a fault in a component, and worth a traceback."""
    library = type(error).__module__.partition(".")[0]
    return isinstance(error, IgnoreRequest | OSError | EOFError) or library in _LIBRARIES


def explained(error: BaseException) -> FetchError:
    """Never quotes an HTTP library's own text, which could show a password or a header."""
    if isinstance(error, FetchError):
        return error
    if isinstance(error, exceptions.DownloadCancelledError) or _is_bomb(error):
        return RefusedError(Reason.TOO_LARGE, "over DOWNLOAD_MAXSIZE")
    if isinstance(error, IgnoreRequest):
        return RefusedError(Reason.DROPPED, "by a middleware")
    if isinstance(error, exceptions.DownloadTimeoutError):
        return FetchError(Reason.TIMEOUT, "no whole answer within DOWNLOAD_TIMEOUT")
    if isinstance(error, exceptions.CannotResolveHostError):
        return FetchError(Reason.UNKNOWN_HOST, "DNS has no address for it")
    if isinstance(error, exceptions.NotSupported):  # The user's handler could not be built.
        return FetchError(Reason.NO_HANDLER, str(error))
    return _connection_error(error)


def _is_bomb(error: BaseException) -> bool:
    """Scrapy has no public class for a body that outgrows the limit as it is decompressed."""
    return isinstance(error, IgnoreRequest) and "DOWNLOAD_MAXSIZE" in str(error)


def _connection_error(error: BaseException) -> FetchError:
    cause = error.__cause__ or error
    if isinstance(cause, ssl.CertificateError) or "certificate verify failed" in str(error):
        why = getattr(cause.__cause__, "verify_message", "the certificate is not valid")
        return FetchError(Reason.TLS, f"{why}; for a site of your own, use --insecure")
    if isinstance(cause, ssl.SSLError):
        why = "the host speaks no TLS on that port, or a version so old that it needs --insecure"
        return FetchError(Reason.TLS, why)
    if isinstance(error, exceptions.DownloadConnectionRefusedError):
        number = getattr(cause, "errno", None)
        return FetchError(Reason.NO_CONNECTION, os.strerror(number).lower() if number else "")
    return FetchError(Reason.BROKEN_RESPONSE, type(cause).__name__)
