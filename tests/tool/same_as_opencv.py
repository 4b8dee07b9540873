"""Checks that `histeq equalize` gives OpenCV's bytes on folders of real files.

usage: same_as_opencv.py HISTEQ cpu|gpu FOLDER...

Of an image with fully transparent pixels, the others are compared. OpenCV has no CLAHE for such
an image, so there the GPU's result is compared with the CPU's, and the CPU's is left out.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np


def equalize_deep(levels: np.ndarray) -> np.ndarray:
    """The kit's own rule: OpenCV has none for 16 bits."""
    sums = np.cumsum(np.bincount(levels.ravel(), minlength=65536), dtype=np.int64)
    sums -= sums[levels.min()]
    if sums[-1] == 0:
        return levels
    return ((2 * 65535 * sums + sums[-1]) // (2 * sums[-1]))[levels].astype(np.uint16)


def expected(image: np.ndarray, options: list[str]) -> np.ndarray:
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


def read(path: Path) -> np.ndarray:
    # Only the second turns a JPEG upright, and only the first keeps alpha.
    return cv2.imread(path, cv2.IMREAD_UNCHANGED if path.suffix == ".png" else cv2.IMREAD_ANYCOLOR)


def same(ours: np.ndarray, theirs: np.ndarray) -> bool:
    # OpenCV reads gray with alpha as four channels, and ignores a transparent gray.
    ours, theirs = np.atleast_3d(ours), np.atleast_3d(theirs)
    if theirs.shape[2] == 1:
        ours = ours[..., :1]
    elif ours.shape[2] == 1:
        ours = ours.repeat(3, axis=2)
    return ours.dtype == theirs.dtype and np.array_equal(ours, theirs)


def has_hidden_pixels(file: Path) -> bool:
    image = read(file)
    if image.ndim == 2:
        return file.suffix == ".png" and b"tRNS" in file.read_bytes()
    return image.shape[2] == 4 and not image[..., 3].all()


def is_right(file: Path, out: Path, options: list[str], on: str) -> bool:
    ours, image = read(out / on / (file.stem + ".png")), read(file)
    if ours.shape[2:] != (4,) or ours[..., 3].all():
        return same(ours, expected(image, options))
    if "--clahe" in options:
        return same(ours, read(out / "cpu" / (file.stem + ".png")))
    visible = ours[..., 3] > 0
    return same(ours[visible][None], expected(image[visible][None], options))


def main(histeq: str, on: str, *folders: str) -> int:
    wrong = 0
    for options in ([], ["--gray"], ["--clahe"], ["--gray", "--clahe"]):
        files = [f for d in folders for f in Path(d).iterdir() if f.suffix in (".png", ".jpg")]
        if on == "gpu" and "--clahe" in options:
            files = [file for file in files if read(file).dtype == np.uint8]
        if on == "cpu" and "--clahe" in options:
            files = [file for file in files if not has_hidden_pixels(file)]
        with tempfile.TemporaryDirectory() as out:
            for place in {on, "cpu"}:
                command = [histeq, "equalize", *files, "-o", Path(out, place), "--format", "png"]
                subprocess.run([*command, "--on", place, *options], check=True)
            different = [file.name for file in files if not is_right(file, Path(out), options, on)]
        print(f"{options}: {len(files) - len(different)} of {len(files)} equal", *different)
        wrong += len(different)
    return 1 if wrong else 0


sys.exit(main(*sys.argv[1:]))
