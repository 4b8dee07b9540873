"""Times the CPU path and `histeq equalize` beside OpenCV's Python package.

usage: versus_opencv.py BIN [memory] [files] [awkward] [avx2]

BIN holds histeq and histeq-time-tuned. OpenCV is timed in this process, with its output allocated
beforehand; `histeq equalize` is timed as a whole process, from its start to its exit.
`avx2` holds the tuned code to AVX2, in memory only.
"""

import functools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

BIN = Path(sys.argv[1]).resolve()
CORES = sorted(os.sched_getaffinity(0))
THREADS = sorted({1, len(CORES)})


def run(threads, program, *words):
    cores = ",".join(map(str, CORES[:threads]))
    command = ["taskset", "-c", cores, BIN / program, *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def median_us(action, least=5):
    samples, end = [], time.perf_counter() + 0.06
    while len(samples) < least or time.perf_counter() < end:
        start = time.perf_counter()
        action()
        samples.append(1e6 * (time.perf_counter() - start))
    return statistics.median(samples)


@functools.cache
def scene(name, size):
    run(len(CORES), "histeq-time-tuned", "scene", "scene.png", name, size)
    return cv2.imread("scene.png", cv2.IMREAD_UNCHANGED)


def coloured(gray):
    return cv2.merge([gray + 20, gray, np.roll(gray, 40, axis=1)])


def equalize(image, out=None):
    if image.ndim == 2:
        return cv2.equalizeHist(image, out)
    ycrcb = cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb, out)
    cv2.insertChannel(cv2.equalizeHist(cv2.extractChannel(ycrcb, 0)), ycrcb, 0)
    return cv2.cvtColor(ycrcb, cv2.COLOR_YCrCb2BGR, ycrcb)


def compare(name, theirs, ours):
    cells = []
    for threads in THREADS:
        cv2.setNumThreads(threads)
        peer = theirs()
        time.sleep(0.02)  # Until OpenCV's threads sleep.
        own = ours(threads)
        cells += [f"{peer:,.0f}", f"{own:,.0f}", f"{peer / own:.1f}x"]
    print("|", " | ".join([name, *cells]), "|", flush=True)


def in_memory(name, image, tiles=0):
    cv2.imwrite("image.pnm", image)
    out = np.empty_like(image)
    action = cv2.createCLAHE(2, (tiles, tiles)).apply if tiles else equalize
    words = ["time", "image.pnm", f"{tiles}x{tiles}" if tiles else "global"]
    words.append("avx2" if "avx2" in sys.argv[2:] else "best")
    compare(
        name,
        lambda: median_us(lambda: action(image, out)),
        lambda threads: float(run(threads, "histeq-time-tuned", *words)),
    )


def file_to_file(name, image, suffix, count=1):
    source, target = tempfile.mkdtemp(dir="."), tempfile.mkdtemp(dir=".")
    files = [f"/{number}{suffix}" for number in range(count)]
    for file in files:
        cv2.imwrite(source + file, image)

    def theirs():
        for file in files:
            cv2.imwrite(target + file, equalize(cv2.imread(source + file, cv2.IMREAD_UNCHANGED)))

    def ours(threads):
        return median_us(lambda: run(threads, "histeq", "equalize", source, "-o", target), 3)

    compare(name, lambda: median_us(theirs, 3), ours)


def main():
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
