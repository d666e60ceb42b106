"""The model alone, with nothing stored."""

import itertools
import time

from bench import football, locations, peers, processes
from bench.groups.on_demand import FUTURES
from bench.rows import Figure, duration, number
from bench.server import serve
from bench.suite import Suite
from bench.timing import interleaved

# One chunk, so that starting an instance weighs what it does in a run.
WORLDS = 4096
FBSIM_GAMES = 20_000
ROUNDS = 3
PEER_SEASONS = 2500
FUTURES_WORLDS = 10_000


def run(suite: Suite) -> None:
    """CPU a play in the sandbox, beside the native build and fbsim-core; futures beside sportsdataverse."""
    # Apart, so that a peer that cannot be installed costs only its own row.
    with suite.report.attempt():
        _plays(suite)
    with suite.report.attempt():
        _futures(suite)


def _plays(suite: Suite) -> None:
    report, worlds = suite.report, suite.scaled(WORLDS)
    ours = processes.figures([locations.FLOOR, "simulate", str(worlds)])
    report.record(worlds=worlds, playout=ours)

    def a_play(figure: str) -> float:
        return float(ours[figure] / ours["plays"])

    sandbox = Figure("Football in the sandbox, CPU a play", a_play("sandbox_seconds"), duration)
    report.add(sandbox.at_most(1.25, "native", a_play("native_seconds")))
    emitting = Figure("The same, emitting every play", a_play("sandbox_events_seconds"), duration)
    report.add(emitting.at_most(1.25, "native", a_play("native_events_seconds")))
    _beside_fbsim(suite, worlds, ours["plays"])


def _beside_fbsim(suite: Suite, worlds: int, plays: int) -> None:
    def our_play() -> float:
        return float(processes.figures([locations.FLOOR, "sandbox", str(worlds)])["seconds"] / plays)

    def peer_play() -> float:
        return float(peers.fbsim(suite.scaled(FBSIM_GAMES))["nanoseconds_a_play"] / 1e9)

    ours, peer = interleaved(our_play, peer_play, suite.scaled(ROUNDS, 1))
    suite.report.record(sandbox_play=ours, fbsim_play=peer)
    figure = Figure("Football in the sandbox, in turn with a peer, CPU a play", ours.median, duration)
    suite.report.add(figure.lower_by(12, "faster", "fbsim-core", peer.median))


def _futures(suite: Suite) -> None:
    worlds = suite.scaled(FUTURES_WORLDS)
    seeds = itertools.count()

    def peer_season() -> float:
        peer = peers.sportsdataverse(suite.scaled(PEER_SEASONS))
        suite.report.record(sportsdataverse=peer)
        return float(peer["wall_seconds"] / peer["seasons"])

    with serve() as server:

        def our_season() -> float:
            # With a new seed, no value is cached.
            request = {**football.request(worlds), "store": False, "seed": next(seeds)}
            start = time.perf_counter()
            server.api.post(f"/runs/{server.api.run(request)['id']}/evaluate", FUTURES)
            return (time.perf_counter() - start) / worlds

        ours, peer = interleaved(our_season, peer_season, suite.scaled(ROUNDS, 1))
    suite.report.record(futures=ours, peer_seasons=peer)
    suite.peer_seasons_per_second = 1 / peer.median
    pace = Figure("Team futures, seasons a second", 1 / ours.median, number)
    suite.report.add(pace.higher_by(4, "sportsdataverse", suite.peer_seasons_per_second))
