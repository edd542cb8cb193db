"""Times Sinew's pose search beside FAISS's flat index and SciPy's cKDTree, on one core.

    pip install numpy scipy faiss-cpu
    python benches/search.py CAPTURES [POSES...]

With an empty CAPTURES it uses the built-in clips. Clips are copied at other paces only if they have fewer than POSES.
It fails unless all give the same answers. Two rows that are equally near, within rounding, count as the same.
"""

import json
import os
import subprocess
import sys
import tempfile
import time

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import faiss
import numpy as np
from scipy.spatial import cKDTree


def timed(search, queries):
    """The median microseconds of a query over three rounds, and the rows that were found."""
    rounds = []
    for _ in range(3):
        start = time.perf_counter()
        found = search(queries)
        rounds.append((time.perf_counter() - start) / len(queries) * 1e6)
    return sorted(rounds)[1], np.ravel(found)


def compare(captures, poses):
    sinew = os.environ.get("SINEW", "cargo run --quiet --release --").split()
    with tempfile.TemporaryDirectory() as folder:
        call = [*sinew, "bench", "search", "--json", "--poses", poses, "--dump", folder]
        call += ["--clips", captures] if captures else []
        ours = {own["name"]: own["value"] for own in json.loads(subprocess.check_output(call))["results"]}
        width = int(ours["search.features"])
        rows, queries = (np.fromfile(f"{folder}/{name}.f32", "<f4").reshape(-1, width) for name in ("rows", "queries"))
        answers = np.fromfile(f"{folder}/answers.u32", "<u4")
    assert ours["search.same_answers"] == len(queries), "the search by runs disagrees"

    flat, tree = faiss.IndexFlatL2(width), cKDTree(rows)
    flat.add(rows)
    peers = {
        "FAISS flat, one query at a time": lambda all: [flat.search(own[None], 1)[1] for own in all],
        "FAISS flat, all queries at once": lambda all: flat.search(all, 1)[1],
        "SciPy cKDTree": lambda all: tree.query(all, workers=1)[1],
    }
    cost = lambda found: ((rows[found].astype(float) - queries) ** 2).sum(axis=1)
    times = {"Sinew": ours["search.time"], "runs of 16 and 64": ours["search.runs_of_16_and_64"]}
    for name, search in peers.items():
        times[name], found = timed(search, queries)
        assert np.allclose(cost(found), cost(answers), rtol=1e-4, atol=1e-4), f"{name} disagrees"
    print(f"{len(rows)} poses of {width} features, and {len(queries)} queries")
    for name, microseconds in times.items():
        print(f"  {name:<34}{microseconds:>10.1f} µs{microseconds / times['Sinew']:>9.1f} times")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for poses in sys.argv[2:] or ["1000", "100000", "1000000"]:
        compare(sys.argv[1], poses)
