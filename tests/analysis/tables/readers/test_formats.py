"""Reading of R, Parquet, SAS and compressed files, and errors for formats that are detected but
unsupported.
"""

import base64
import bz2
import gzip
import io
import lzma
import zipfile
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata
from rdata.conversion import to_r
from rdata.unparser import unparse_data

from analysis.tables import extra
from analysis.tables.readers import format_detection

SEEDS = pd.DataFrame(
    {"water": [1, 2.5, np.nan, 4, 5, 7], "sprouted": ["no", "yes", "no", "no", None, "yes"]}
)
# rdata cannot write Arrow-backed strings.
SEEDS = SEEDS.astype({"sprouted": "string[python]"})
EXPECTED_ROWS = ([1, 2.5, 4, 7], [False, True, False, True])
# SEEDS, written by the ReadStat command and gzipped: pyreadstat cannot write this format.
SAS7BDAT = """
H4sIAAAAAAACA+3av0sCYRzH8a9mZdRwgoODkESDQ4RHEgRBHmQQ2HT+AQY5tGj4g2qKoNGpv6H/oDmQlpYg2tpampqaKujH
9didnfeA5RIhvV8iX76f574PHCjcwSPiO78/LJ3GY1dnx1GZuDBbiWkjtiAyIyEx5VvxQGdbdmptvZBftYqWnS+m+pEfdObd
69r25dGt5VdNZydDJKzFS/MZM2NuZFTNqrpY2K409wQAAAAAAAAAAAAAgP9oXH1EbqbcLj0SXG17eUKbanl5thuE3FLy8jkt
n/XyZS2/m3RrTtv/pE8OAAAADLv3F+fTX82/uuNOWsuj6htRD+rRQB88heuNOv77QVJG3Sf+r7muN+/aVE+mnxXe3WyUa6rW
d2rVZqO89ah0cv3s75MyyL0ZXh3rsx4edAONo+FXjKEU6v1nPKxUqr2Lkdx+ue63188HwXUjF+zj2ut6MjgPAAAAAAB+xQfR
ZfqeAEAAAA==
"""


def get_rows(columns):
    return columns.x.tolist(), columns.y.tolist()


@pytest.fixture
def serialize(tmp_path):
    def serialize(write_file, content, **options):
        write_file(tmp_path / "data", content, **options)
        return (tmp_path / "data").read_bytes()

    return serialize


@pytest.mark.parametrize(
    "labels",
    [
        SEEDS.sprouted,
        pd.Categorical(SEEDS.sprouted, pd.Index(["yes", "unused", "no"], dtype=object)),
        pd.array([False, True, False, False, None, True], "boolean"),
        pd.array([0, 1, 0, 0, None, 1], "Int32"),
    ],
    ids=["text", "factor", "logical", "integer"],
)
def test_r_and_parquet_readers_drop_missing_values_of_each_type(read_table, serialize, labels):
    frame = SEEDS.assign(sprouted=labels)
    assert get_rows(read_table(serialize(rdata.write_rds, frame))) == EXPECTED_ROWS
    assert get_rows(read_table(frame.set_axis([9, 3, 5, 1, 20, 8]).to_parquet())) == EXPECTED_ROWS


@pytest.mark.parametrize("file_format", ["xdr", "ascii"])
@pytest.mark.parametrize("compression", [None, "gzip", "bzip2", "xz"])
def test_r_reader_accepts_each_serialization(read_table, serialize, file_format, compression):
    options = {"file_format": file_format, "compression": compression}
    assert get_rows(read_table(serialize(rdata.write_rds, SEEDS, **options))) == EXPECTED_ROWS
    assert (
        get_rows(read_table(serialize(rdata.write_rda, {"seeds": SEEDS}, **options)))
        == EXPECTED_ROWS
    )


def test_sheet_option_selects_data_frame(read_table, read_error, serialize):
    r_objects = {"other": SEEDS[::-1].set_axis(["dose", "died"], axis=1), "k": 1.5, "seeds": SEEDS}
    file_bytes = serialize(rdata.write_rda, r_objects)
    assert 'Choose one with --sheet: "other", "seeds"' in read_error(file_bytes)
    assert 'no data frame "k"' in read_error(file_bytes, sheet="k")
    for options in {"sheet": "Seeds"}, {"sheet": 2}, {"x": "water"}:
        assert get_rows(read_table(file_bytes, **options)) == EXPECTED_ROWS
    assert "holds no data frame" in read_error(serialize(rdata.write_rds, np.arange(9.0)))


@dataclass
class RVector:
    values: object
    attributes: dict


def convert_r_vector(vector, converter):
    r_object = converter.convert_to_r_object(vector.values)
    r_object.attributes = converter.convert_to_r_attributes(vector.attributes)
    r_object.info.attributes, r_object.info.object = True, "class" in vector.attributes
    return r_object


def build_rds(column_index, values, attributes):
    """Return `SEEDS` as RDS bytes, with the column at `column_index` replaced by an R vector of
    `values` and `attributes`.
    """
    column_vectors = [SEEDS.water.to_numpy(), SEEDS.sprouted.to_numpy(object, na_value=None)]
    column_vectors[column_index] = RVector(values, attributes)
    frame = RVector(column_vectors, {"names": np.array(list(SEEDS)), "class": "data.frame"})
    converter = to_r.ConverterFromPythonToR(constructor_dict={RVector: convert_r_vector})
    return unparse_data(converter.convert_to_r_data(frame), file_type="rds")


def test_r_reader_decodes_ordered_factor_with_na(read_table):
    factor_codes = np.ma.masked_equal(np.array([2, 1, 2, 2, 0, 1], np.int32), 0)
    attributes = {"levels": np.array(["yes", "no"]), "class": np.array(["ordered", "factor"])}
    assert get_rows(read_table(build_rds(1, factor_codes, attributes))) == EXPECTED_ROWS


@pytest.mark.parametrize(("r_class", "units_per_day"), [("Date", 1), ("POSIXct", 86_400)])
def test_r_reader_rejects_dates_as_feature(read_error, r_class, units_per_day):
    file_bytes = build_rds(0, (19_843 + SEEDS.water.to_numpy()) * units_per_day, {"class": r_class})
    assert "2024-05-01" in read_error(file_bytes, x="water")


def test_r_labelled_vector_has_value_labels_and_missing_codes(read_table):
    attributes = {
        "labels": RVector(np.array([1.0, 2.0]), {"names": np.array(["yes", "no"])}),
        "na_values": np.array([8.0]),
        "class": np.array(["haven_labelled_spss", "haven_labelled", "double"]),
    }
    assert (
        get_rows(read_table(build_rds(1, np.array([2.0, 1, 2, 2, 8, 1]), attributes)))
        == EXPECTED_ROWS
    )


def test_sas_reader_parses_sas7bdat(read_table):
    assert get_rows(read_table(gzip.decompress(base64.b64decode(SAS7BDAT)))) == EXPECTED_ROWS


@pytest.mark.parametrize("format_version", [5, 8])
def test_sas_reader_accepts_only_single_transport_data_set(
    read_table, read_error, tmp_path, format_version
):
    frame = SEEDS.assign(sprouted=[0, 1, 0, 0, np.nan, 1])
    pyreadstat.write_xport(frame, tmp_path / "seeds", file_format_version=format_version)
    file_bytes = (tmp_path / "seeds").read_bytes()
    assert get_rows(read_table(file_bytes)) == EXPECTED_ROWS
    assert "several SAS data sets" in read_error(file_bytes + file_bytes[240:])


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_size_limit_applies_to_unpacked_data(read_table, read_error, monkeypatch, module):
    text = SEEDS.to_csv(index=False).encode() + b"\n" * 5000
    assert get_rows(read_table(module.compress(text))) == EXPECTED_ROWS
    assert "damaged or incomplete" in read_error(module.compress(text)[:30])
    monkeypatch.setattr(format_detection, "MAX_FILE_BYTES", 1000)
    assert "larger than 200 MB, uncompressed" in read_error(module.compress(text))


def test_truncated_files_are_rejected(read_error, serialize):
    assert "cannot be read as Parquet" in read_error(SEEDS.to_parquet()[:200])
    assert "is damaged" in read_error(serialize(rdata.write_rds, SEEDS, compression=None)[:90])


def build_archive(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (SEEDS.to_json(), "JSON"),
        (SEEDS.to_json(orient="records", indent=2), "JSON"),
        (SEEDS.to_json(orient="records", lines=True), "JSON"),
        (build_archive({"xdata.json": "", "meta": "Created-By: jamovi"}), "jamovi"),
        (build_archive({"xdata.json": "", "META-INF/MANIFEST.MF": "Created-By: JASP"}), "JASP"),
        (build_archive({"internal.sqlite": "", "manifest.json": "{}"}), "JASP"),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_unsupported_format_error_names_the_format(read_error, content, name):
    message = read_error(content)
    assert f"is a {name} file" in message and "CSV" in message


@pytest.mark.parametrize("header", ["[mg],y", "{dose},y", "PAR1,y", "BZh9,y"])
def test_detect_format_treats_signature_like_header_as_text(read_table, header):
    assert (
        get_rows(read_table(SEEDS.to_csv(index=False, header=header.split(",")))) == EXPECTED_ROWS
    )


def test_missing_extra_is_detected_and_reported(read_error, serialize, monkeypatch, tmp_path):
    file_bytes = serialize(rdata.write_rds, SEEDS)
    (lesson := tmp_path / "lesson.toml").write_text('[data]\ntable = "data"')
    (text := tmp_path / "seeds.csv").write_text(SEEDS.to_csv(), "utf-8")
    assert not extra.is_extra_needed([str(lesson)])
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    assert extra.is_extra_needed(["render", str(lesson)])
    assert extra.is_extra_needed(["render", str(tmp_path / "data")])
    assert not extra.is_extra_needed(["render", str(text), "x" * 300])
    for content in file_bytes, SEEDS.to_parquet():
        assert 'pip install ".[formats]"' in read_error(content)
