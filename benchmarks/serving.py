"""Verifications over HTTP: how many a second, what they add to the pipeline, and their memory."""

import os
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from statistics import mean, median

from benchmarks import deepface_server, pipeline
from benchmarks.processes import megabytes, workers_of
from benchmarks.traffic import Caller, drive, upload

CLIENTS = 16
PEER_WORKERS = (2, 3)


def enroll(url, key, frames, users):
    """Each frame becomes a user's face, spread over `users`. Returns the calls that verify them."""
    calls = {}
    with closing(Caller(url)) as caller:
        for index, frame in enumerate(frames):
            name, photo = f"user-{index * users // len(frames)}", frame.read_bytes()
            path, fields = f"/api/v1/users/{name}/faces", {"image": photo, "consent": "true"}
            if caller.passes(upload(path, fields, b'"enrolled":true', key=key, method="PUT")):
                fields = {"image": photo, "username": name}
                calls[frame] = upload("/api/v1/verify", fields, b'"token"', key=key)
    return calls


def rates(servers, calls, peers, folder, rounds, seconds):
    """Verifications a second, by system and number of workers. They take turns in each round."""
    with ExitStack() as stack:
        urls = {("facegate", workers): server.url for workers, server in servers.items()}
        for workers in PEER_WORKERS:
            peer = deepface_server.serve(peers, workers, folder / f"deepface-{workers}.log")
            urls["deepface", workers] = stack.enter_context(peer)
        theirs = {frame: deepface_server.represent(frame.read_bytes()) for frame in calls}
        with closing(Caller(urls["deepface", PEER_WORKERS[0]])) as caller:
            passed = [frame for frame in calls if caller.passes(theirs[frame])]
        jobs = {"facegate": [*map(calls.get, passed)], "deepface": [*map(theirs.get, passed)]}
        # DeepFace loads its models at each worker's first request.
        for (system, _), url in [*urls.items()] * 2:
            drive(url, jobs[system], CLIENTS, seconds / 4)
        measured = defaultdict(list)
        for (system, workers), url in [*urls.items()] * rounds:
            measured[system, workers].append(drive(url, jobs[system], CLIENTS, seconds))
    print(f"Verifications a second: {CLIENTS} clients, {len(passed)} files, {rounds} rounds")
    for (system, workers), each in measured.items():
        spread = f"{min(each):.1f} to {max(each):.1f}"
        print(f"  {system:<9} workers {workers}   mean {mean(each):5.1f}   {spread}")
    return {setup: mean(each) for setup, each in measured.items()}


def latencies(sites, data, peers, rounds):
    """Median milliseconds of one verification at a time, for the bare pipeline and each site.

    `sites` maps a name to its address and calls. Each file goes to all of them in turn.
    """
    times = defaultdict(list)
    with ExitStack() as stack:
        bare = stack.enter_context(pipeline.contender("facegate", data, peers))
        callers = {name: stack.enter_context(closing(Caller(sites[name][0]))) for name in sites}
        _, first_calls = next(iter(sites.values()))
        frames = list(first_calls)
        for frame in frames * (rounds + 1):
            times["pipeline"].append(pipeline.decide(bare, frame)[0])
            for name, (_, calls) in sites.items():
                times[name].append(1000 * callers[name].seconds(calls[frame]))
    medians = {name: median(each[len(frames) :]) for name, each in times.items()}
    print(f"One verification at a time: {rounds} of each of {len(frames)} files")
    for name, milliseconds in medians.items():
        print(f"  {name:<17} median {milliseconds:7.1f} ms")
    return medians


def flushes(folder):
    """SQLite waits for the disk about ten times in a verification, so this explains much."""
    times = []
    with (folder / "flushed").open("wb", buffering=0) as file:
        for _ in range(100):
            os.pwrite(file.fileno(), os.urandom(4096), 0)
            start = time.perf_counter()
            os.fdatasync(file.fileno())
            times.append(1000 * (time.perf_counter() - start))
    print(f"  one flush to disk median {median(times):7.1f} ms")


def memory(server):
    """The resident megabytes of the largest worker."""
    worker = max(workers_of(server), key=megabytes)
    resident, share = megabytes(worker), megabytes(worker, "Pss")
    print(f"A worker after the load: {resident:.0f} MB resident, {share:.0f} MB as its share (PSS)")
    return resident
