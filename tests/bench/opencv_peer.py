"""Times OpenCV for limen-bench, which sends a line of JSON and then the pixels of each task."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
import numpy.typing as npt

Image = npt.NDArray[np.uint8]
EDGES, OTSU, LABELS = range(3)
WARM_UPS = 2
LEAST_RUNS = 9
LEAST_SECONDS = 0.03


def prepare(task: dict[str, Any]) -> Callable[[Image], None]:
    """Returns the task as a function that reuses its buffers."""
    size = task["shape"][:2]
    gray, blurred, mask = (np.empty(size, np.uint8) for _ in range(3))
    labels = np.empty(size, np.int32)

    def run(image: Image) -> None:
        if task["chain"] == LABELS:
            cv2.connectedComponentsWithStats(image, labels, connectivity=8)
            return
        if image.shape[2] == 3:
            cv2.cvtColor(image, cv2.COLOR_RGB2GRAY, gray)
            image = gray
        if task["chain"] == OTSU:
            cv2.threshold(image, 0, 255, cv2.THRESH_OTSU, mask)
            return
        if task["sigma"] > 0:
            cv2.GaussianBlur(image, (task["window"], task["window"]), task["sigma"], blurred)
            image = blurred
        cv2.Canny(image, task["low"], task["high"], mask, task["aperture"], task["l2"])

    return run


def median_milliseconds(run: Callable[[Image], None], copies: list[Image]) -> float:
    times: list[float] = []
    while len(times) < WARM_UPS + LEAST_RUNS or sum(times[WARM_UPS:]) < LEAST_SECONDS:
        start = time.perf_counter()
        run(copies[len(times) % len(copies)])
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[WARM_UPS:])


def main() -> None:
    cv2.setNumThreads(int(sys.argv[1]))
    print(f"OpenCV {cv2.__version__}{' IPP' if cv2.ipp.useIPP() else ''}", flush=True)
    while line := sys.stdin.buffer.readline():
        task = json.loads(line)
        pixels = sys.stdin.buffer.read(int(np.prod(task["shape"])))
        image = np.frombuffer(pixels, np.uint8).reshape(task["shape"])
        copies = [image.copy() for _ in range(task["copies"])]
        print(median_milliseconds(prepare(task), copies), flush=True)


if __name__ == "__main__":
    main()
