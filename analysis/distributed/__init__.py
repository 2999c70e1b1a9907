"""Running the jobs' partitioned steps on Dask. The jobs themselves only call `Reader.map`."""

from linkcrawl.analysis.distributed.cluster import cluster_reader

__all__ = ["cluster_reader"]
