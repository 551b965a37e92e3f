"""Write a release and its report. A format is written once, so the report is on that file."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from privcore.anonymity.backends.counted import CountedTable
from privcore.anonymity.backends.large_file import LargeFile
from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.release.export import Export, Proof, check_exportable, export
from privcore.api.sources import FilePath
from privcore.errors import BadInput
from privcore.files.disk import save
from privcore.language import tr
from privcore.present.reports import Filing, PolicyCheck, release_report
from privcore.tables.writing import Format, format_of


class ReleaseFiles:
    def __init__(self, generalized: GeneralizedTable) -> None:
        self.generalized = generalized
        self.saved: tuple[Path, Proof] | None = None  # The latest.
        self._exports: dict[Format, Export] = {}

    def check(self, file_format: Format) -> None:
        check_exportable(self.generalized, file_format)

    def exported(self, file_format: Format) -> Export:
        if file_format not in self._exports:
            self._exports[file_format] = export(self.generalized, file_format)
        return self._exports[file_format]

    def save(self, path: Path) -> Proof:
        prepared = self.generalized.prepared
        if isinstance(prepared, CountedTable):
            proof = self._stream(prepared, path)
        else:
            proof = exported = self.exported(format_of(path.name))
            save(path, exported.data)
        self.saved = path, proof
        return proof

    def _stream(self, prepared: CountedTable, out: Path) -> Proof:
        """The engine recounts what it writes, and finds it exactly as generalized."""
        file_format = format_of(out.name)
        if not isinstance(prepared.engine, LargeFile):
            raise BadInput(tr("A Spark release is written by Spark: call to_frame().write."))
        if out.resolve() == prepared.engine.path:
            raise BadInput(tr("That would overwrite the table. Choose another name."))
        self.check(file_format)
        digest, unique = prepared.engine.write(prepared.rewrite(self.generalized), out)
        audit = replace(self.generalized.audit, unique_rows_all_columns=unique)
        return Proof(file_format, digest, audit)

    def report(
        self, name: str, file_format: Format, check: PolicyCheck | None, filing: Filing
    ) -> str:
        """On the file that was saved last, or else on the release in this format."""
        if not self.saved and isinstance(self.generalized.prepared, CountedTable):
            raise BadInput(tr("The report describes a saved file. Save the release first."))
        proof = self.saved[1] if self.saved else self.exported(file_format)
        return release_report(self.generalized, proof, name, check, filing)


def check_outputs(inputs: Iterable[FilePath], table: str, *others: str | None) -> None:
    """Refuse a run's output paths before its work, and before anything is written."""
    format_of(table)
    taken = {Path(path).resolve() for path in inputs}
    for path in filter(None, (table, *others)):
        place = Path(path).resolve()
        if place in taken:
            raise BadInput(
                tr(
                    'Writing "{path}" would overwrite another file of this run. Rename it.',
                    path=path,
                )
            )
        if place.is_dir() or not place.parent.is_dir():
            raise BadInput(
                tr('Cannot write "{path}". Name a file in a folder that exists.', path=path)
            )
        taken.add(place)
