"""What users write in place of `limen run`: WORK FOLDER OUT, with one process for each core."""

import multiprocessing
import os
import sys

import cv2


def process(name: str) -> None:
    work, folder, out = sys.argv[1:]
    image = cv2.imread(f"{folder}/{name}", cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH)
    if image is None:
        raise OSError(f"cannot read {name}")
    if work == "decode":
        return
    if image.ndim == 3:
        image = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    if work == "canny":
        mask = cv2.Canny(cv2.GaussianBlur(image, (5, 5), 1.4), 50, 100, L2gradient=True)
    else:
        mask = cv2.threshold(image, 0, 255, cv2.THRESH_OTSU)[1].astype("uint8", copy=False)
    cv2.imwrite(f"{out}/{name}.png", mask)


if __name__ == "__main__":
    names = os.listdir(sys.argv[2])
    os.makedirs(sys.argv[3], exist_ok=True)
    if len(names) == 1:
        process(names[0])
    else:
        cv2.setNumThreads(1)
        with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
            pool.map(process, names, 1)
