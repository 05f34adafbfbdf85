"""INPUT PER: the seconds of totals by function and host on two executors, once they are warm."""

import os
import sys
import time
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession

import stackreel

os.environ.update(
    SPARK_HOME=str(Path(pyspark.__file__).parent),
    SPARK_SCALA_VERSION="2.13",
    SPARK_LOCAL_IP="127.0.0.1",
    PYSPARK_PYTHON=sys.executable,
)
settings = {"spark.executorEnv.PYTHONPATH": os.environ["PYTHONPATH"], "spark.ui.enabled": "false"}
spark = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
spark.dataSource.register(stackreel.spark.Source)
for _ in range(2):
    start = time.perf_counter()
    options = {"per": sys.argv[2], "columns": "host,function,samples"}
    rows = spark.read.format("stackreel").options(**options).load(sys.argv[1])
    totals = rows.groupBy("host", "function").sum("samples").collect()
print(time.perf_counter() - start, sum(row[2] for row in totals))
