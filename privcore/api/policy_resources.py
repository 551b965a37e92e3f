"""Get what policies need: the English parser, the judge's models, and mined ontologies."""

from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from privcore.anonymity.search.lattice import Progress
from privcore.errors import BadInput
from privcore.language import constant, tr
from privcore.policy.document.corpus import policies_in
from privcore.policy.extract.english.model import download
from privcore.policy.judge.models import install, is_installed
from privcore.policy.mining import Pair, pairs_in, write_ontologies

JUDGE_DOWNLOAD = constant(
    "Its models are a download of 1 GB from Hugging Face. No text leaves this machine."
)


def set_up() -> str:
    """Download the language model if it is missing, and say where it is."""
    return tr("The language model is in {folder}.", folder=download())


def set_up_judge(folder: Path | None, say: Callable[[str], None]) -> str:
    """Get the judge's models, from Hugging Face or a folder, and say where they are."""
    if folder and not folder.is_dir():
        raise BadInput(
            tr('"{folder}" is not a folder. Name the one that holds the two models.', folder=folder)
        )
    return tr("The judge is in {folder}.", folder=install(folder, say))


def has_judge() -> bool:
    return is_installed()


def mine_ontologies(
    sources: Iterable[Path], out: Path, *, support: int, jobs: int, progress: Progress
) -> dict[Path, int]:
    """Write the is-a edges that `support` policies share. Gives each file's number of edges."""
    if not out.is_dir() or jobs < 1:
        raise BadInput(tr("--out must be a folder that exists, and --jobs at least 1."))
    # Copies of one policy must not vouch for each other.
    texts = list(dict.fromkeys(text for source in sources for text in policies_in(source)))
    if not texts:
        raise BadInput(tr("No policy could be read there. Name a folder of policy files."))
    counts = Counter[Pair]()
    with ProcessPoolExecutor(jobs, get_context("spawn")) as workers:
        found = workers.map(pairs_in, texts, chunksize=8) if jobs > 1 else map(pairs_in, texts)
        for done, pairs in enumerate(found, 1):
            counts.update(pairs)
            progress(done / len(texts))
    return write_ontologies(counts, out, support)
