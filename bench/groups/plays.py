"""Runs that store every play."""

from functools import partial

from bench import football, whole_run
from bench.api import Json
from bench.errors import BenchError
from bench.rows import Figure, duration
from bench.server import Server, serve
from bench.suite import FULL_WORLDS, Suite
from bench.timing import timed

WORLDS = 10_000
FULL_SIZE_SECONDS = 600

_THIRD_DOWNS = {
    "select": ["play_type", {"COUNT": "*"}, {"SUM": "yards"}],
    "from": "events",
    "where": [{"col": "down", "op": "eq", "val": 3}],
    "group_by": ["play_type"],
    "order_by": [{"col": "play_type", "dir": "asc"}],
}


def run(suite: Suite) -> None:
    """10,000 worlds with every play, and a rollup's answer beside the scan's."""
    with serve() as server:
        _rollup(suite, server, _measure(suite, server, WORLDS))


def run_full_size(suite: Suite) -> None:
    """100,000 worlds with every play (full-size: about 36 GB of disk)."""
    suite.close()
    with serve() as server:
        _measure(suite, server, FULL_WORLDS, FULL_SIZE_SECONDS)


def _measure(suite: Suite, server: Server, worlds: int, most_seconds: float | None = None) -> str:
    run = whole_run.measure(server, football.request(suite.scaled(worlds), events="all"))
    suite.report.record(run=run)
    whole_run.add_rows(suite.report, f"{run.worlds:,} worlds with every play", run, most_seconds)
    return run.id


def _rollup(suite: Suite, server: Server, run: str) -> None:
    answers: dict[str, Json] = {}

    def ask(route: str) -> None:
        answers[route] = server.api.post(f"/runs/{run}/query{route}", _THIRD_DOWNS)

    rollup, scan = timed(partial(ask, ""), 21), timed(partial(ask, "?route=raw"), 3)
    routed, scanned = answers.values()
    suite.report.record(rollup=rollup, scan=scan, served_by=routed["served_by"])
    if routed["served_by"] == "raw" or routed["rows"] != scanned["rows"]:
        raise BenchError(f"no rollup gave the scan's answer: {routed} beside {scanned}")
    figure = Figure("Third downs by play type, from a rollup", rollup.median, duration)
    suite.report.add(figure.lower_by(100, "faster", "a scan", scan.median))
