"""Profiles as a PySpark 4 data source, and grouped rows as a flame graph.

spark.dataSource.register(stackreel.spark.Source)
samples = spark.read.format("stackreel").load("archive/")
"""

from ._flamegraph import flamegraph
from ._source import Source

__all__ = ["Source", "flamegraph"]
