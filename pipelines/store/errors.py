"""What can go wrong with a store."""

from linkcrawl.pipelines.errors import InputError, LinkcrawlError


class StoreError(LinkcrawlError):
    """A read or write failed. What was committed before it is safe."""


class CrawlBusyError(StoreError):
    """Another process is writing this crawl."""


class DamagedStoreError(InputError):
    """The store's bytes are not what linkcrawl wrote."""

    def __init__(self, name: str, detail: object) -> None:
        super().__init__(name, str(detail))

    def __str__(self) -> str:
        name, detail = self.args
        return (
            f"The store {name} is corrupt ({detail}). "
            "Restore it from a backup, or crawl again into another --store."
        )
