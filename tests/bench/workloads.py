"""Programs for the benchmark to record: `workloads.py NAME` runs until it is stopped."""

import argparse
import ast
import asyncio
import csv
import difflib
import email.message
import inspect
import io
import json
import logging
import pprint
import random
import statistics
import sys
import tokenize
import tomllib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from xml.dom import minidom

RANDOM = random.Random(1)


def compiler() -> None:
    """Deep recursion over varied trees."""
    source = inspect.getsource(RANDOM.choice([argparse, difflib, statistics, logging]))
    ast.unparse(ast.parse(source))
    list(tokenize.generate_tokens(io.StringIO(source).readline))


def documents() -> None:
    """Many libraries, none of them deep."""
    rows = [{"id": n, "name": f"item {n}", "price": RANDOM.random()} for n in range(200)]
    text = json.dumps(rows, indent=2)
    list(difflib.unified_diff(text.split("\n"), pprint.pformat(rows).split("\n")))
    csv.DictWriter(io.StringIO(), list(rows[0])).writerows(rows)
    tomllib.loads("".join(f"[row{n}]\nprice = {row['price']}\n" for n, row in enumerate(rows)))
    minidom.parseString("<a>" + "<b c='d'>e</b>" * 200 + "</a>").toprettyxml()
    mail = email.message.EmailMessage()
    mail["Subject"], mail["To"] = "Prices", "list@example.org"
    mail.set_content(text)
    mail.as_bytes()


def workers() -> None:
    """Threads that come and go, and take turns with the GIL."""

    def work(count: int) -> float:
        return float(statistics.variance(Fraction(n, n + 7) for n in range(count)))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, RANDOM.choices(range(10, 400), k=200)))


def tasks() -> None:
    """An event loop with many short tasks."""
    log = logging.Logger("tasks")
    log.addHandler(logging.StreamHandler(io.StringIO()))

    async def handle(queue: asyncio.Queue[int], number: int) -> None:
        await queue.put(number)
        await asyncio.sleep(0)
        log.info("took %d", await asyncio.wait_for(queue.get(), 60))

    async def serve() -> None:
        queue: asyncio.Queue[int] = asyncio.Queue(8)
        await asyncio.gather(*(handle(queue, number) for number in range(500)))

    asyncio.run(serve())


WORKLOADS: dict[str, Callable[[], None]] = {
    each.__name__: each for each in (compiler, documents, workers, tasks)
}

if __name__ == "__main__":
    while True:
        WORKLOADS[sys.argv[1]]()
