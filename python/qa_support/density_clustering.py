# SPDX-License-Identifier: GPL-3.0-or-later
"""scikit-learn's best density clustering of scenes, as a script for a Python that has it.

Reads an .npz of (frequency, width, power, label) rows, and prints each scene's highest
V-measure. The true labels choose the features, their scales and the settings for each
scene, which no user could do.
"""

import itertools
import json
import sys

import numpy as np
from sklearn.cluster import DBSCAN, HDBSCAN, OPTICS
from sklearn.metrics import v_measure_score


def views(frequency, width, power):
    def scaled(values):
        values = np.nan_to_num(values, nan=np.nanmedian(values))
        return (values - values.mean()) / values.std()

    frequency, width, power = scaled(frequency), scaled(np.log(width)), scaled(power)
    for weight in (0.03, 0.2, 1):
        yield np.column_stack([weight * frequency, width])
    yield np.column_stack([frequency, 0.2 * width])
    yield np.column_stack([0.2 * frequency, width, 0.1 * power])
    yield width[:, None]


def methods(thorough):
    for eps, least in itertools.product(np.geomspace(0.003, 0.3, 9), (5, 20)):
        yield DBSCAN(eps, min_samples=least)
    for least in (10, 40):
        yield HDBSCAN(least, copy=True)
    if thorough:
        yield OPTICS(min_samples=20, min_cluster_size=0.01)


def best_score(rows, thorough):
    *features, labels = rows.T
    return max(
        v_measure_score(labels.astype(int), method.fit_predict(view))
        for view in views(*features)
        for method in methods(thorough)
    )


if __name__ == "__main__":
    with np.load(sys.argv[1]) as scenes:
        thorough = "--thorough" in sys.argv
        print(json.dumps([best_score(rows, thorough) for rows in scenes.values()]))
