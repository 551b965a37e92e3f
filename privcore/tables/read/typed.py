"""Text columns from sources that store types: Parquet files and pandas frames."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from privcore.errors import BadInput
from privcore.tables.cells import cell_text
from privcore.tables.limits import check_shape, check_unpacked_size
from privcore.tables.table import BLANK, Column

PARQUET_MARK = b"PAR1"


def parquet_columns(data: bytes) -> list[Column]:
    try:
        about = pq.read_metadata(pa.BufferReader(data))
        check_shape(rows=about.num_rows, columns=about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        check_unpacked_size(sum(group.total_byte_size for group in groups))
        # Dictionaries keep a long value that repeats from being unpacked once a row.
        file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=range(about.num_columns))
        table = file.read()
        return [arrow_column(*pair) for pair in zip(table.column_names, table.columns, strict=True)]
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise BadInput("The Parquet file is damaged or cut off. Export it again.") from None


def arrow_column(name: str, cells: pa.ChunkedArray) -> Column:
    if pa.types.is_nested(cells.type):
        raise BadInput(f'Column "{name}" holds lists or records. Flatten or remove it.')
    if pa.types.is_null(cells.type) or isinstance(cells.type, pa.BaseExtensionType):
        return Column.of(name, map(cell_text, cells.to_pylist()))
    encoded = cells.dictionary_encode().unify_dictionaries().combine_chunks()
    distinct = encoded.dictionary
    values = list(distinct.to_numpy()) if distinct.type == pa.float32() else distinct.to_pylist()
    return _from_codes(name, values, encoded.indices.cast(pa.int32()).fill_null(-1).to_numpy())


def frame_columns(frame: pd.DataFrame) -> list[Column]:
    """The frame's columns; its index is no part of the table."""
    check_shape(rows=len(frame), columns=frame.shape[1])
    columns = []
    for name, cells in frame.items():
        try:
            codes, distinct = cells.array.factorize()
        except TypeError:
            raise BadInput(
                f'Column "{name}" holds lists or records. Flatten or remove it.'
            ) from None
        columns.append(_from_codes(cell_text(name), list(distinct), codes))
    return columns


def _from_codes(name: str, values: list[object], codes: np.ndarray) -> Column:
    """A code of -1 is a missing cell, and so picks the blank at the end."""
    texts = (*map(cell_text, values), BLANK)
    return Column(name, texts, codes).relabel(texts).take(np.arange(len(codes)))
