"""Running the jobs' partitioned steps on Dask. The jobs only call `Reader.map` and `spread`."""

from linkcrawl.analysis.distributed.cluster import cluster_reader

__all__ = ["cluster_reader"]
