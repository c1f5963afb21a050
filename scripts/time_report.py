"""Usage: time_report.py FOLDER [RESULTS FAILURES CAUSES]. Times the report of a made-up run."""

import random
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from conformance.core.results.folder import write_whole
from conformance.core.results.reading import RESULTS_NAME, Run
from conformance.core.results.records import FORMAT, BackendInfo, Footer, Header, Result, Worst
from conformance.core.results.writing import to_line
from conformance.report import write_report

BACKENDS = [f"chip-{number}" for number in range(5)]


def lines(results: int, failures: int, causes: int) -> Iterator[str]:
    """Ids and numbers are random, so that they compress no better than real ones."""
    draw = random.Random(0)
    backends = {name: BackendInfo(argument=name, version="1", device="made up") for name in BACKENDS}
    yield to_line(
        Header(
            format=FORMAT,
            started="2000-01-01T00:00:00+00:00",
            tier="default",
            paths=[],
            corpus="made-up",
            cases=results // len(BACKENDS),
            items=results,
            shard=None,
            tolerance=None,
            machine={},
            libraries={},
            backends=backends,
            left_out={},
        )
    )
    failing = {place: number for number, place in enumerate(draw.sample(range(results), failures))}
    for number in range(results):
        case, column = divmod(number, len(BACKENDS))
        if not column:
            size = [draw.randrange(4000), draw.randrange(4000)]
        result = Result(
            case=f"geometry-{case}/linear/half_pixel/size:{size[0]}x{size[1]}/nchw",
            name="geometry",
            op="resize",
            backend=BACKENDS[column],
            route="run",
            verdict="pass",
            mode=f"mode-{case % 50}",
            convention=f"convention-{case % 7}",
            dtype="float32",
            layout="NCHW",
            call=f"resize(x, {size})",
            judged=size[0] * size[1],
            ties=0,
        )
        if number in failing:
            yield to_line(_failed(result, f"cause {failing[number] % causes}", draw))
        else:
            yield to_line(result)
    yield to_line(Footer(finished="2000-01-01T00:00:00+00:00", seconds=0, complete=True))


def _failed(result: Result, cause: str, draw: random.Random) -> Result:
    def element() -> Worst:
        actual, expected, low, high = (draw.random() for _ in range(4))
        return Worst(index=draw.sample(range(999), 4), actual=actual, expected=expected, low=low, high=high)

    worst = [element() for _ in range(5)]
    message = f"{draw.randrange(9999)} elements are out of range; worst {worst[0]}"
    entry = {"name": "geometry", "op": "resize", "shape": worst[0]["index"], "seed": draw.getrandbits(48)}
    return {**result, "verdict": "fail", "cause": cause, "message": message, "worst": worst, "entry": entry}


def main(folder: Path, results: int = 500_000, failures: int = 20_000, causes: int = 200) -> None:
    write_whole(folder / RESULTS_NAME, lines(results, failures, causes))
    wall, cpu = time.perf_counter(), time.process_time()
    write_report([Run(folder)], folder)
    page_path = (folder / "index.html").absolute()
    print(f"rendered in {time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU)")
    print(f"{page_path.stat().st_size / 1e6:.1f} MB")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(page_path.as_uri(), wait_until="commit")
        page.wait_for_selector("body[data-ready]")
        print(f"usable {time.perf_counter() - start:.2f} s after opening")
        start = time.perf_counter()
        page.click("#new a")
        page.wait_for_selector("dialog .worst")
        print(f"the first finding opens in {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
