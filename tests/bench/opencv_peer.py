"""Times the peers for limen-bench, which sends a line of JSON and then the pixels of each task."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
import numpy.typing as npt
from scikit_count import count

Image = npt.NDArray[Any]
Run = Callable[[Image], object]
EDGES, OTSU, LABELS, STAGE = range(4)
WARM_UPS = 2
LEAST_RUNS = 9
LEAST_SECONDS = 0.03


def stage(task: dict[str, Any]) -> Run | None:
    """Returns OpenCV's call for a single stage, if it has one."""
    size, window = task["shape"][:2], task["window"]
    if task["call"] == "clahe" and task["type"] == "float32":
        return None
    out = np.empty(size, task["type"])
    cropped = np.empty((size[0] - 1, size[1] - 1), np.uint8)
    distances = np.empty(size, np.float32)
    labels = np.empty(size, np.int32)
    square = np.ones((window, window), np.uint8)
    clahe = cv2.createCLAHE(2, (8, 8))
    calls: dict[str, Run] = {
        "crop": lambda image: cv2.copyTo(image[1:, 1:], None, cropped),  # type: ignore[call-overload]
        "invert": lambda image: cv2.bitwise_not(image, out),
        "clahe": lambda image: clahe.apply(image, out),
        "manual": lambda image: cv2.threshold(image, 100, 255, cv2.THRESH_BINARY, out),
        "threshold": lambda image: cv2.threshold(image, 0, 255, cv2.THRESH_TRIANGLE, out),
        "logic": lambda image: cv2.bitwise_and(image, image, out),
        "distance": lambda image: cv2.distanceTransform(image, cv2.DIST_L2, 0, distances),
        "flatten": lambda image: cv2.morphologyEx(image, cv2.MORPH_TOPHAT, square, out),
        "median": lambda image: cv2.medianBlur(image, window, out),
        "erode": lambda image: cv2.erode(image, square, out),
        "dilate": lambda image: cv2.dilate(image, square, out),
        "open": lambda image: cv2.morphologyEx(image, cv2.MORPH_OPEN, square, out),
        "close": lambda image: cv2.morphologyEx(image, cv2.MORPH_CLOSE, square, out),
        "objects": lambda image: cv2.connectedComponentsWithStats(image, labels),
        "niblack": lambda image: cv2.ximgproc.niBlackThreshold(
            image, 255, cv2.THRESH_BINARY_INV, window, -0.2, out
        ),
        "sauvola": lambda image: cv2.ximgproc.niBlackThreshold(
            image, 255, cv2.THRESH_BINARY_INV, window, 0.2, out, cv2.ximgproc.BINARIZATION_SAUVOLA
        ),
        "mean": lambda image: cv2.adaptiveThreshold(
            image, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, window, 5, out
        ),
        "count": count,
    }
    return calls.get(task["call"])


def chain(task: dict[str, Any]) -> Run:
    """Returns the task as a function that reuses its buffers."""
    size = task["shape"][:2]
    gray, blurred, mask = (np.empty(size, np.uint8) for _ in range(3))
    labels = np.empty(size, np.int32)

    def run(image: Image) -> None:
        if task["chain"] == LABELS:
            cv2.connectedComponentsWithStats(image, labels, connectivity=8)
            return
        if image.ndim == 3:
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


def median_milliseconds(run: Run, copies: list[Image]) -> float:
    times: list[float] = []
    while len(times) < WARM_UPS + LEAST_RUNS or sum(times[WARM_UPS:]) < LEAST_SECONDS:
        start = time.perf_counter()
        run(copies[len(times) % len(copies)])
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[WARM_UPS:])


def main() -> None:
    cv2.setNumThreads(int(sys.argv[1]))
    opencv = f"OpenCV {cv2.__version__}{' IPP' if cv2.ipp.useIPP() else ''}"
    while line := sys.stdin.buffer.readline():
        task = json.loads(line)
        kind = np.dtype(task["type"])
        pixels = sys.stdin.buffer.read(int(np.prod(task["shape"])) * kind.itemsize)
        image = np.frombuffer(pixels, kind).reshape(task["shape"]).squeeze()
        copies = [image.copy() for _ in range(task["copies"])]
        run = stage(task) if task["chain"] == STAGE else chain(task)
        print("scikit-image" if run is count else opencv)
        print(median_milliseconds(run, copies) if run else "nan", flush=True)


if __name__ == "__main__":
    main()
