"""Times the CPU path and `histeq equalize` beside OpenCV's Python package.

usage: versus_opencv.py BIN [memory] [files] [large] [awkward] [avx2]

BIN holds histeq and histeq-time-tuned. OpenCV is timed in this process, with its output allocated
beforehand; `histeq equalize` is timed as a whole process, from its start to its exit. For a
folder, OpenCV has a pool with a thread a core, as histeq has.
`avx2` holds the tuned code to AVX2, in memory only.
"""

import functools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np

BIN = Path(sys.argv[1]).resolve()
CORES = sorted(os.sched_getaffinity(0))
THREADS = sorted({1, len(CORES)})


def run(threads: int, program: str, *words: str) -> str:
    cores = ",".join(map(str, CORES[:threads]))
    command = ["taskset", "-c", cores, BIN / program, *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def median_us(action: Callable[[], object], least: int = 5) -> float:
    samples, end = [], time.perf_counter() + 0.06
    while len(samples) < least or time.perf_counter() < end:
        start = time.perf_counter()
        action()
        samples.append(1e6 * (time.perf_counter() - start))
    return statistics.median(samples)


@functools.cache
def scene(name: str, size: str) -> np.ndarray:
    run(len(CORES), "histeq-time-tuned", "scene", "scene.png", name, size)
    return cv2.imread("scene.png", cv2.IMREAD_UNCHANGED)


def coloured(gray: np.ndarray) -> np.ndarray:
    return cv2.merge([gray + 20, gray, np.roll(gray, 40, axis=1)])


def equalize(image: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    if image.ndim == 2:
        return cv2.equalizeHist(image, out)
    ycrcb = cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb, out)
    cv2.insertChannel(cv2.equalizeHist(cv2.extractChannel(ycrcb, 0)), ycrcb, 0)
    return cv2.cvtColor(ycrcb, cv2.COLOR_YCrCb2BGR, ycrcb)


def compare(name: str, theirs: Callable[[int], float], ours: Callable[[int], float]) -> None:
    cells = []
    for threads in THREADS:
        cv2.setNumThreads(threads)
        peer = theirs(threads)
        time.sleep(0.02)  # Until OpenCV's threads sleep.
        own = ours(threads)
        cells += [f"{peer:,.0f}", f"{own:,.0f}", f"{peer / own:.2f}x"]
    print("|", " | ".join([name, *cells]), "|", flush=True)


def in_memory(name: str, image: np.ndarray, tiles: int = 0) -> None:
    cv2.imwrite("image.pnm", image)
    out = np.empty_like(image)
    action = cv2.createCLAHE(2, (tiles, tiles)).apply if tiles else equalize
    words = ["time", "image.pnm", f"{tiles}x{tiles}" if tiles else "global"]
    words.append("avx2" if "avx2" in sys.argv[2:] else "best")
    compare(
        name,
        lambda _: median_us(lambda: action(image, out)),
        lambda threads: float(run(threads, "histeq-time-tuned", *words)),
    )


def file_to_file(name: str, image: np.ndarray, suffix: str, count: int = 1) -> None:
    source, target = tempfile.mkdtemp(dir="."), tempfile.mkdtemp(dir=".")
    files = [f"/{number}{suffix}" for number in range(count)]
    cv2.imwrite(source + files[0], image)
    for file in files[1:]:
        shutil.copy(source + files[0], source + file)
    least = 5 if count == 1 else 3 if image.size < 1e6 else 1

    def convert(file: str) -> None:
        cv2.imwrite(target + file, equalize(cv2.imread(source + file, cv2.IMREAD_UNCHANGED)))

    def theirs(threads: int) -> float:
        if count == 1 or threads == 1:
            return median_us(lambda: list(map(convert, files)), least)
        cv2.setNumThreads(1)  # The pool has the cores.
        with ThreadPoolExecutor(threads) as pool:
            return median_us(lambda: list(pool.map(convert, files)), 3)

    def ours(threads: int) -> float:
        words = ["equalize", source, "-o", target, "--overwrite"]
        return median_us(lambda: run(threads, "histeq", *words), max(least, min(threads, 3)))

    compare(name, theirs, ours)
    shutil.rmtree(source)
    shutil.rmtree(target)


def main() -> None:
    print(f"OpenCV {cv2.__version__}, in microseconds")
    print("| Image |", *(f"OpenCV on {threads} | histeq | Gain |" for threads in THREADS))
    photo = scene("photo", "3840x2160")
    if "memory" in sys.argv[2:]:
        for size in ("64x64", "640x480", "3840x2160", "7680x4320"):
            for name in ("photo", "noise"):
                in_memory(f"{size} `{name}`", scene(name, size))
        in_memory("3840x2160 `flat`", scene("flat", "3840x2160"))
        in_memory("3840x2160 colour", coloured(photo))
        in_memory("640x480 CLAHE", scene("photo", "640x480"), 8)
        in_memory("3840x2160 CLAHE", photo, 8)
    if "files" in sys.argv[2:]:
        file_to_file("3840x2160 gray PNG", photo, ".png")
        file_to_file("3840x2160 colour PNG", coloured(photo), ".png")
        file_to_file("3840x2160 colour JPEG", coloured(photo), ".jpg")
        for kind, suffix in (("PNG", ".png"), ("JPEG", ".jpg")):
            image = coloured(scene("photo", "1280x720"))
            file_to_file(f"100 colour {kind} files of 1280x720", image, suffix, 100)
    if "large" in sys.argv[2:]:
        for kind, suffix in (("JPEG", ".jpg"), ("PNG", ".png")):
            file_to_file(f"100 colour {kind} files of 3840x2160", coloured(photo), suffix, 100)
    if "awkward" in sys.argv[2:]:
        in_memory("3839x2161 `two_level`", scene("two_level", "3839x2161"))
        in_memory("3840x2160 CLAHE, 64x64 tiles", photo, 64)
        in_memory("3840x2160 CLAHE, 256x256 tiles", photo, 256)
        in_memory("3840x2160 CLAHE, 12 of 16 bits", photo.astype(np.uint16) * 16, 8)
        in_memory("3840x2160 CLAHE, 16 bits", photo.astype(np.uint16) * 257, 8)
        in_memory("1x100000 CLAHE", scene("photo", "1x100000"), 8)
        in_memory("100000x1 CLAHE", scene("photo", "100000x1"), 8)
        file_to_file("A 640x480 gray PNG file", scene("photo", "640x480"), ".png")
        file_to_file("100 such files", scene("photo", "640x480"), ".png", 100)
        file_to_file("3,000 PGM files of 64x64", scene("photo", "64x64"), ".pgm", 3000)
        file_to_file("A 3840x2160 colour BMP file", coloured(photo), ".bmp")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    main()
