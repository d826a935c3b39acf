"""The export formats. Each writer takes batches of records and fills one file or one folder."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from pauta.export.rows import csv_lines, json_lines
from pauta.store.publication import Record

Batches = Iterable[list[Record]]
Writer = Callable[[Path, Sequence[str], Batches], None]

_PARQUET_TYPES = {"document_id": "int64", "pages": "int32", "reversal_probability": "double", "model_validated": "bool"}
_ROW_GROUP_BYTES = 32 << 20


def write_jsonl(file: Path, fields: Sequence[str], batches: Batches) -> None:
    with file.open("w", encoding="utf-8", newline="") as out:
        out.writelines(json_lines(fields, _rows(fields, batches)))


def write_csv(file: Path, fields: Sequence[str], batches: Batches) -> None:
    with file.open("w", encoding="utf-8-sig", newline="") as out:  # Without the BOM, Excel garbles accents.
        out.writelines(csv_lines(fields, _rows(fields, batches)))


def write_parquet(file: Path, fields: Sequence[str], batches: Batches) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema([(field, _PARQUET_TYPES.get(field, "string")) for field in fields])
    with pq.ParquetWriter(file, schema, compression="zstd") as out:
        group = schema.empty_table()
        for batch in batches:
            group = pa.concat_tables([group, pa.Table.from_pylist(batch, schema)])
            if group.nbytes > _ROW_GROUP_BYTES:
                out.write_table(group)
                group = schema.empty_table()
        out.write_table(group)


def write_texts(folder: Path, _fields: Sequence[str], batches: Batches) -> None:
    folder.mkdir()
    for record in chain.from_iterable(batches):
        (folder / f"{record['document_id']}.txt").write_bytes(record["text"].encode())


def write_pdfs(folder: Path, _fields: Sequence[str], batches: Batches) -> None:
    from pauta.export.pdf import build_pdf

    folder.mkdir()
    for record in chain.from_iterable(batches):
        pdf = build_pdf(record["text"], record["document_id"], record["language"])
        (folder / f"{record['document_id']}.pdf").write_bytes(pdf)


def _rows(fields: Sequence[str], batches: Batches) -> Iterator[list[Any]]:
    return ([record[field] for field in fields] for record in chain.from_iterable(batches))


TABLES: dict[str, Writer] = {"jsonl": write_jsonl, "csv": write_csv, "parquet": write_parquet}
FOLDERS: dict[str, Writer] = {"text": write_texts, "pdf": write_pdfs}
