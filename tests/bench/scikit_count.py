"""The steps of the count recipe in scikit-image, told the polarity and the objects' size."""

from typing import Any

import numpy as np
import numpy.typing as npt
from scipy import ndimage
from skimage import feature, filters, measure, segmentation

RADIUS = 12
LEAST_AREA = 40


def count(field: npt.NDArray[Any]) -> int:
    """Leaves out the hot pixels and the fit of the background: scikit-image lacks those steps."""
    blurred = filters.gaussian(field.astype(np.float32), 1, preserve_range=True)
    mask = blurred > filters.threshold_otsu(blurred)
    peaks = ndimage.maximum_filter(np.where(mask, blurred, 0), RADIUS + 1)
    base = blurred[~mask].mean()
    mask = ndimage.binary_fill_holes((peaks > base) & (2 * blurred > peaks + base))
    distance = ndimage.distance_transform_edt(mask)
    places = feature.peak_local_max(distance, min_distance=RADIUS // 2, exclude_border=False)
    markers = np.zeros(mask.shape, np.int32)
    markers[tuple(places.T)] = np.arange(1, len(places) + 1)
    labels = segmentation.watershed(-distance, markers, mask=mask)
    areas = measure.regionprops_table(labels, properties=["area"])["area"]
    return int(np.count_nonzero(areas >= LEAST_AREA))
