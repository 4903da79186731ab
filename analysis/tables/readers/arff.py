"""Converts text in Weka's ARFF format to a `Table`, with SciPy's parser."""

import csv
import io

from scipy.io import arff

from analysis.errors import InputError
from analysis.tables.readers.arrays import build_table_from_arrays
from analysis.tables.table import Table


def read_arff(source: str, text: io.TextIOWrapper) -> Table:
    field_size_limit = csv.field_size_limit()
    try:
        rows, metadata = arff.loadarff(text)
    except (OSError, ValueError, NotImplementedError, LookupError, StopIteration) as error:
        raise InputError(f"{source} cannot be read as ARFF: {error}. Save it as CSV.") from None
    finally:
        csv.field_size_limit(field_size_limit)  # SciPy lifts it for the whole process
    return build_table_from_arrays(source, ((name, rows[name]) for name in metadata.names()))
