"""Made by Limen, whose pixels it gives with OpenCV alone. Run it with INPUT and OUTPUT."""

import sys
from fractions import Fraction
from typing import Any

import cv2
import numpy as np
import numpy.typing as npt

Image = npt.NDArray[Any]
AUTO = -1


def process(source: Image) -> Image:
    return source


def load(path: str) -> Image:
    """Upright, and over white."""
    image: Image | None = cv2.imread(path, cv2.IMREAD_UNCHANGED)
    if image is None or image.dtype not in (np.uint8, np.uint16):
        sys.exit(f"cannot read {path} as an image of 8 or 16 bits")
    if image.ndim == 2 or image.shape[2] == 3:
        return np.asarray(cv2.imread(path, cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH))
    white = np.iinfo(image.dtype).max
    opacity = image[:, :, -1:] / white
    blended: Image = np.rint(image[:, :, :-1] * opacity + white * (1 - opacity))
    return blended.astype(image.dtype)


def shallow(image: Image) -> Image:
    if image.dtype != np.uint8:
        sys.exit("OpenCV gives Limen's result for this recipe on 8-bit images only")
    return image


def marked(condition: Image) -> Image:
    return condition.astype(np.uint8) * np.uint8(255)


def gray(image: Image, blue: int, green: int, red: int) -> Image:
    """The weights are in 32768ths."""
    if image.ndim == 2:
        return image
    if (blue, green, red) == (3735, 19235, 9798):
        return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    total = blue + green + red
    weighted: Image = (image @ np.array([blue, green, red], np.int64) + total // 2) // total
    return weighted.astype(image.dtype)


def crop(image: Image, left: int, top: int, width: int, height: int) -> Image:
    """A width or height of 0 reaches to the edge."""
    part = image[top:, left:][: height or None, : width or None]
    if part.size == 0:
        sys.exit("the crop lies outside the image")
    return part.copy()


def invert(image: Image) -> Image:
    return cv2.bitwise_not(image)


def blur(image: Image, sigma: float, size: int) -> Image:
    return cv2.GaussianBlur(shallow(image), (size, size), sigma) if sigma > 0 else image


def median(image: Image, size: int) -> Image:
    return cv2.medianBlur(shallow(image) if size > 5 else image, size)


def clahe(image: Image, limit: float, tiles: int) -> Image:
    return cv2.createCLAHE(limit, (tiles, tiles)).apply(shallow(image))


def otsu(values: Image) -> int | None:
    """In exact arithmetic, since cv2.threshold may settle a tie either way."""
    counts = np.bincount(values.ravel())
    total, whole = int(values.size), int(values.sum(dtype=np.int64))
    dark = dark_sum = 0
    best, chosen = Fraction(0), None
    for level in np.flatnonzero(counts)[:-1].tolist():
        dark += int(counts[level])
        dark_sum += int(counts[level]) * level
        variance = Fraction((dark * whole - total * dark_sum) ** 2, dark * (total - dark))
        if variance > best:
            best, chosen = variance, level
    return chosen


def strength(image: Image, aperture: int, norm: str) -> int:
    """Otsu's level for the ridges, each rounded up to a whole number of 13 significant bits."""
    divisor = 16 if aperture == 7 else 1
    ridges = cv2.Canny(image, 0, 0, apertureSize=aperture, L2gradient=norm == "l2") > 0
    gx, gy = (
        np.rint(
            cv2.Sobel(
                image, cv2.CV_64F, dx, 1 - dx, ksize=aperture, borderType=cv2.BORDER_REPLICATE
            )[ridges]
            / divisor
        )
        for dx in (1, 0)
    )
    lengths = np.ceil(np.sqrt(gx * gx + gy * gy) if norm == "l2" else abs(gx) + abs(gy))
    steps = 2.0 ** np.maximum(np.frexp(lengths)[1] - 13, 0)
    return divisor * (otsu((np.ceil(lengths / steps) * steps).astype(np.int64)) or 0)


def canny(image: Image, low: float, high: float, aperture: int, norm: str) -> Image:
    if high == AUTO:
        high = max(strength(shallow(image), aperture, norm), low)
    low = high / 2 if low == AUTO else low
    return cv2.Canny(shallow(image), low, high, apertureSize=aperture, L2gradient=norm == "l2")


def threshold(image: Image, level: float, foreground: str) -> Image:
    return marked((image > level) == (foreground == "bright"))


def binarise(image: Image, foreground: str) -> Image:
    level = otsu(image)
    return np.zeros(image.shape, np.uint8) if level is None else threshold(image, level, foreground)


def adaptive(image: Image, size: int, offset: float, foreground: str) -> Image:
    dark = invert(image) if foreground == "bright" else image
    return cv2.adaptiveThreshold(
        shallow(dark), 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, size, offset
    )


def morph(image: Image, operation: str, size: int) -> Image:
    codes = {
        "erode": cv2.MORPH_ERODE,
        "dilate": cv2.MORPH_DILATE,
        "open": cv2.MORPH_OPEN,
        "close": cv2.MORPH_CLOSE,
    }
    return cv2.morphologyEx(image, codes[operation], np.ones((size, size), np.uint8))


def combine(first: Image, second: Image, operation: str) -> Image:
    a, b = first > 0, second > 0
    return marked({"and": a & b, "or": a | b, "xor": a ^ b, "and-not": a & ~b}[operation])


def keep(mask: Image, connectivity: int, least: float, most: float, border: str) -> Image:
    """The objects with an area from least to most, or from least up if most is 0."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        marked(mask > 0), None, None, None, connectivity
    )
    left, top, width, height, area = stats.T
    kept = (area >= least) & (area <= (most or mask.size))
    if border == "inside":
        kept &= (
            (left > 0) & (left + width < mask.shape[1]) & (top > 0) & (top + height < mask.shape[0])
        )
    kept[0] = False
    return marked(kept[labels])


def fill(mask: Image, most: float) -> Image:
    return combine(mask, keep(marked(mask == 0), 4, 0, most, "inside"), "or")


def objects(mask: Image, connectivity: int, least: float) -> Image:
    """Wu's algorithm numbers them in the order of their first pixels."""
    kept = keep(mask, connectivity, least, 0, "anywhere")
    count, labels = cv2.connectedComponentsWithAlgorithm(kept, connectivity, cv2.CV_32S, cv2.CCL_WU)
    return labels.astype(np.uint16) if count <= 65536 else labels


def page(mask: Image) -> Image:
    return marked(mask == 0)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(f"usage: {sys.argv[0]} INPUT OUTPUT")
    cv2.ipp.setUseIPP(False)  # IPP rounds differently.
    result = process(load(sys.argv[1]))
    if result.dtype == np.int32 and not sys.argv[2].endswith((".tif", ".tiff")):
        sys.exit("so many labels need an OUTPUT that ends in .tif")
    if not cv2.imwrite(sys.argv[2], result):
        sys.exit(f"cannot write {sys.argv[2]}")


if __name__ == "__main__":
    main()
