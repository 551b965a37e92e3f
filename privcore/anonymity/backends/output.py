"""Write a large release from its rows as lines of text, and read it back a part at a time."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from privcore.tables.table import Column
from privcore.tables.writing import csv_field

BETWEEN_CELLS = "\x00"  # Tidied text never holds it.


def write_csv(batches: Iterable[pa.Array], names: Sequence[str], path: Path) -> None:
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8 + ",".join(map(csv_field, names)).encode() + b"\r\n")
        for lines in batches:
            file.write("\r\n".join([*lines.to_pylist(), ""]).encode())


def write_parquet(batches: Iterable[pa.Array], names: Sequence[str], path: Path) -> None:
    schema = pa.schema([(name, pa.string()) for name in names])
    with pq.ParquetWriter(path, schema) as writer:
        for lines in batches:
            rows = pc.split_pattern(lines.cast(pa.string()), BETWEEN_CELLS)
            cells = (pc.list_element(rows, n) for n in range(len(names)))
            columns = [pc.if_else(pc.equal(column, ""), None, column) for column in cells]
            writer.write_table(pa.table(columns, schema=schema))


def read_back(path: Path, places: Sequence[int], *, as_csv: bool) -> Iterator[list[Column]]:
    """Some columns as a recipient sees them: every row, with nothing tidied or detected."""
    if as_csv:
        batches = pyarrow.csv.open_csv(
            path,
            pyarrow.csv.ReadOptions(
                autogenerate_column_names=True, skip_rows_after_names=1, block_size=1 << 22
            ),
            pyarrow.csv.ParseOptions(newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                default_column_type=pa.string(), include_columns=[f"f{n}" for n in places]
            ),
        )
    else:
        file = pq.ParquetFile(path, pre_buffer=False)
        batches = file.iter_batches(columns=[file.schema_arrow.names[n] for n in places])
    for batch in batches:
        yield [Column.from_arrow("", pa.chunked_array([cells])) for cells in batch.columns]
