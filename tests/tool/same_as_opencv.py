"""Checks that `histeq equalize` gives OpenCV's bytes on folders of real files.

usage: same_as_opencv.py HISTEQ cpu|gpu FOLDER...
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np


def equalize_deep(levels):
    """The kit's own rule: OpenCV has none for 16 bits."""
    sums = np.cumsum(np.bincount(levels.ravel(), minlength=65536), dtype=np.int64)
    sums -= sums[levels.min()]
    if sums[-1] == 0:
        return levels
    return ((2 * 65535 * sums + sums[-1]) // (2 * sums[-1]))[levels].astype(np.uint16)


def expected(image, options):
    equalize = cv2.equalizeHist if image.dtype == np.uint8 else equalize_deep
    if "--clahe" in options:
        equalize = cv2.createCLAHE(2, (8, 8)).apply
    if image.ndim == 2:
        return equalize(image)
    if "--gray" in options:
        colour = cv2.cvtColor(equalize(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)), cv2.COLOR_GRAY2BGR)
    else:
        y, cr, cb = cv2.split(cv2.cvtColor(image[..., :3], cv2.COLOR_BGR2YCrCb))
        colour = cv2.cvtColor(cv2.merge([equalize(y), cr, cb]), cv2.COLOR_YCrCb2BGR)
    return np.dstack([colour, image[..., 3:]])


def read(path):
    # Only the second turns a JPEG upright, and only the first keeps alpha.
    return cv2.imread(path, cv2.IMREAD_UNCHANGED if path.suffix == ".png" else cv2.IMREAD_ANYCOLOR)


def same(ours, theirs):
    # OpenCV reads gray with alpha as four channels, and ignores a transparent gray.
    ours, theirs = np.atleast_3d(ours), np.atleast_3d(theirs)
    if theirs.shape[2] == 1:
        ours = ours[..., :1]
    elif ours.shape[2] == 1:
        ours = ours.repeat(3, axis=2)
    return ours.dtype == theirs.dtype and np.array_equal(ours, theirs)


def main(histeq, on, *folders):
    wrong = 0
    for options in ([], ["--gray"], ["--clahe"], ["--gray", "--clahe"]):
        files = [f for d in folders for f in Path(d).iterdir() if f.suffix in (".png", ".jpg")]
        if on == "gpu" and "--clahe" in options:
            files = [file for file in files if read(file).dtype == np.uint8]
        with tempfile.TemporaryDirectory() as out:
            command = [histeq, "equalize", *files, "-o", out, "--format", "png", "--on", on]
            subprocess.run(command + options, check=True)
            different = [
                file.name
                for file in files
                if not same(read(Path(out, file.stem + ".png")), expected(read(file), options))
            ]
        print(f"{options}: {len(files) - len(different)} of {len(files)} equal", *different)
        wrong += len(different)
    return 1 if wrong else 0


sys.exit(main(*sys.argv[1:]))
