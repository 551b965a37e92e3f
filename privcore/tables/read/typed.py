"""Text columns from sources that store types: Parquet files and pandas frames."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from privcore.errors import BadInput
from privcore.files.limits import check_unpacked_size
from privcore.language import tr
from privcore.tables.limits import check_shape
from privcore.tables.table import BLANK, Column, Storage
from privcore.tables.values.cells import NESTED_TYPES, cell_text

PARQUET_MARK = b"PAR1"


def parquet_columns(data: bytes) -> list[Column]:
    try:
        about = pq.read_metadata(pa.BufferReader(data))
        check_shape(rows=about.num_rows, columns=about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        check_unpacked_size(sum(group.total_byte_size for group in groups))
        table = open_parquet(pa.BufferReader(data), about).read()
        return [arrow_column(*pair) for pair in zip(table.column_names, table.columns, strict=True)]
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise BadInput(tr("The Parquet file is damaged or cut off. Export it again.")) from None


def open_parquet(source: pa.NativeFile | Path, about: pq.FileMetaData) -> pq.ParquetFile:
    """Dictionaries keep a long value that repeats from being unpacked once a row."""
    groups = [about.row_group(n) for n in range(about.num_row_groups)]
    with_dictionary = [
        n
        for n in range(about.num_columns)
        if not about.schema.column(n).max_repetition_level
        and not any(e.startswith("DELTA") for group in groups for e in group.column(n).encodings)
    ]
    return pq.ParquetFile(
        source, read_dictionary=with_dictionary, buffer_size=1 << 20, pre_buffer=False
    )


def arrow_column(name: str, cells: pa.ChunkedArray) -> Column:
    if pa.types.is_nested(cells.type):
        return _nested(name, cells.to_pylist())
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
            nested = cells.dtype == object and any(isinstance(v, NESTED_TYPES) for v in distinct)
        except (TypeError, NotImplementedError):
            nested = True
        if nested:
            columns.append(
                _nested(cell_text(name), cells.astype(object).where(cells.notna(), None))
            )
        else:
            columns.append(_from_codes(cell_text(name), list(distinct), codes))
    return columns


def _nested(name: str, cells: Iterable[object]) -> Column:
    return replace(Column.of(name, map(cell_text, cells)), storage=Storage.NESTED)


def _from_codes(name: str, values: list[object], codes: np.ndarray) -> Column:
    """A code of -1 is a missing cell, and so picks the blank at the end."""
    texts = (*map(cell_text, values), BLANK)
    return Column(name, texts, codes).relabel(texts).take(np.arange(len(codes)))
