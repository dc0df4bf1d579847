"""Times the program LIMEN on folders, file to file, and prints a Markdown table."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

SCRIPT = [sys.executable, str(Path(__file__).with_name("opencv_folder.py"))]
SETTINGS = {"canny": ["--set", "edges.low=50", "--set", "edges.high=100"], "otsu": []}
CORES = len(os.sched_getaffinity(0))
RUNS = 5


def seconds(*commands: list[str], out: Path) -> list[float]:
    """The median time of each, taking them in turn, with `out` as the last argument."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(RUNS):
        for command, own in zip(commands, times, strict=True):
            shutil.rmtree(out, ignore_errors=True)
            start = time.perf_counter()
            subprocess.run([*command, out], check=True, capture_output=True)
            own.append(time.perf_counter() - start)
    return [statistics.median(own) for own in times]


def linked(folder: Path, originals: list[Path], count: int) -> Path:
    folder.mkdir()
    for index in range(count):
        original = originals[index % len(originals)]
        (folder / f"{index}{original.suffix}").symlink_to(original.resolve())
    return folder


def fields(scratch: Path, photos: list[Path], name: str, compression: int) -> list[Path]:
    """The photos as a 12-bit camera with some noise would give them, 2048 pixels square."""
    paths = [scratch / f"{name}-{photo.stem}.tif" for photo in photos]
    noise = np.random.default_rng(1).poisson(100, (2048, 2048))
    for photo, path in zip(photos, paths, strict=True):
        gray = cv2.resize(np.asarray(cv2.imread(str(photo), cv2.IMREAD_GRAYSCALE)), noise.shape)
        pixels = (15 * gray.astype(np.uint16) + noise).astype(np.uint16)
        cv2.imwrite(str(path), pixels, [cv2.IMWRITE_TIFF_COMPRESSION, compression])
    return paths


def print_row(title: str, work: str, folder: Path) -> None:
    limen = [sys.argv[1], "run", work, *SETTINGS[work], str(folder)]
    auto, cpu, script, decoding = seconds(
        [*limen, "-o"],
        [*limen, "--backend", "cpu", "-o"],
        [*SCRIPT, work, str(folder)],
        [*SCRIPT, "decode", str(folder)],
        out=folder.with_name("out"),
    )
    print(
        f"| {len(os.listdir(folder))} {title}, {work} | {1000 * auto:.0f} ms"
        f" | {1000 * script:.0f} ms | {script / auto:.2f}x | {auto / decoding:.2f}x"
        f" | {auto / cpu:.2f}x |",
        flush=True,
    )


def peak_megabytes(folder: Path) -> float:
    # A child's peak starts from its parent's, so a small parent measures it.
    command = [sys.argv[1], "run", "otsu", str(folder), "-o", f"{folder}-out"]
    run = subprocess.run(["time", "-f", "%M", *command], check=True, capture_output=True)
    return int(run.stderr.split()[-1]) / 1024


def main(scratch: Path) -> None:
    data = os.environ.get("LIMEN_TEST_DATA")
    photos = sorted(Path(f"{data}/photos" if data else "resources/samples").glob("*.jpg"))
    coins = [Path("resources/samples/coins.png")]
    print(f"\n| Files, on {CORES} cores | Limen | Script | Ratio | Over decoding | auto over cpu |")
    print("|---|--:|--:|--:|--:|--:|")
    print_row("JPEG photos", "canny", linked(scratch / "photos", photos, 50 * CORES))
    for name, compression, count in (("plain", 1, 100), ("LZW", 5, 15)):
        originals = fields(scratch, photos, name, compression)
        print_row(f"{name} 16-bit TIFFs", "otsu", linked(scratch / name, originals, count * CORES))
    print_row("small PNG", "canny", linked(scratch / "one", coins, 1))
    if shutil.which("time"):
        few, many = (peak_megabytes(linked(scratch / str(n), coins, n)) for n in (1000, 10000))
        print(f"\nPeak memory is {few:.1f} MiB for 1,000 small files, and {many:.1f} for 10,000.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
