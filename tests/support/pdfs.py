"""PDF inspection with Poppler's command-line tools."""

import io
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image


def run_poppler(program, *arguments):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"There is no {program} on PATH.")
    return subprocess.run([program, *map(str, arguments)], capture_output=True, check=True).stdout


def read_page_texts(path):
    """Return the text of each page, with whitespace collapsed."""
    page_texts = run_poppler("pdftotext", "-raw", path, "-").decode().split("\f")[:-1]
    return [" ".join(page.split()) for page in page_texts]


def read_page_size(path):
    size_match = re.search(
        r"Page size: +([\d.]+) x ([\d.]+)", run_poppler("pdfinfo", path).decode()
    )
    return float(size_match[1]), float(size_match[2])


def read_word_boxes(path):
    """Return an array of shape (words, 4) with the left, top, right and bottom of each word in the
    PDF at `path`, in points.
    """
    bbox_html = run_poppler("pdftotext", "-bbox", path, "-").decode()
    return np.array(
        re.findall(r'<word xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)"', bbox_html), float
    )


def count_bitmaps(path):
    return len(run_poppler("pdfimages", "-list", path).splitlines()) - 2


def render_page(path, page_number, long_side):
    options = "-f", page_number, "-l", page_number, "-scale-to", long_side, "-png"
    return Image.open(io.BytesIO(run_poppler("pdftoppm", *options, path))).convert("RGB")
