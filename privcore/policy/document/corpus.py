"""Many policies at once, for mining and training."""

import gzip
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from privcore.errors import BadInput
from privcore.language import tr
from privcore.policy.document.reading import read_document


def policies_in(source: Path) -> Iterator[str]:
    """The texts in a folder of documents, or in JSON Lines (gzipped or not) with a "text" key."""
    if source.is_dir():
        for path in sorted(filter(Path.is_file, source.rglob("*"))):
            with suppress(BadInput):
                yield read_document(path.read_bytes(), path.name).text
        return
    try:
        with gzip.open(source) if source.suffix == ".gz" else source.open("rb") as lines:
            yield from (json.loads(line)["text"] for line in lines if line.strip())
    except (OSError, ValueError, KeyError, TypeError, EOFError):
        raise BadInput(
            tr('"{source}" is neither a folder nor JSON Lines with a "text" key.', source=source)
        ) from None
