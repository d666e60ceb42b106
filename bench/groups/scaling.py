"""Whether a second core doubles the pace."""

from contextlib import ExitStack

from bench import football, locations, processes
from bench.rows import Figure, duration
from bench.server import Server, serve
from bench.suite import Suite

WORLDS = 8192
# The fewest that make two chunks.
WARM_UP_WORLDS = 512
# The pools take turns, and each keeps its least: a shared machine only ever adds time.
ROUNDS = 3
# Each worker's threads.
_POOLS = {"one": [1], "threads": [2], "workers": [1, 1]}


def run(suite: Suite) -> None:
    """Simulation on two threads, and on two worker processes, beside one."""
    worlds = suite.scaled(WORLDS)
    with serve(threads=0) as server:
        rounds = [_round(suite, server, worlds) for _ in range(ROUNDS)]
    suite.report.record(worlds=worlds, wall_seconds=rounds)
    for name, two, one in (
        ("two threads", "threads", "one"),
        ("two worker processes", "workers", "one"),
        # This has none of the host in it, so it shows what the machine's second core is worth.
        ("two bare native threads", "native_two", "native_one"),
    ):
        least = {side: min(walls[side] for walls in rounds) for side in (one, two)}
        figure = Figure(f"Simulating {worlds:,} worlds on {name}", least[two], duration)
        suite.report.add(figure.lower_by(1.9, "faster", "one", least[one]))


def _round(suite: Suite, server: Server, worlds: int) -> dict[str, float]:
    walls = {name: _wall(suite, server, worlds, pool) for name, pool in _POOLS.items()}
    native = processes.figures([locations.FLOOR, "halves", str(worlds)])
    return walls | {f"native_{threads}": wall for threads, wall in native.items()}


def _wall(suite: Suite, server: Server, worlds: int, pool: list[int]) -> float:
    with ExitStack() as workers:
        for threads in pool:
            workers.enter_context(server.worker(threads))
        # A worker loads the plugin and its plan with its first chunk.
        server.api.run(football.request(suite.scaled(WARM_UP_WORLDS), ["season"]))
        server.clickhouse.settle()
        # The season's own outcomes need every game played, and are next to nothing to store.
        return float(server.api.run(football.request(worlds, ["season"]))["stats"]["wall_seconds"])
