"""Rows by the size of their class, for the charts, the bar and the report."""

from privcore.anonymity.generalized import GeneralizedTable
from privcore.language import tr
from privcore.present.verdict import Tone


def size_names(k: int) -> dict[Tone, str]:
    return {
        "risk": tr("Unique"),
        "caution": tr("Others under k = {k}", k=k),
        "met": tr("Large enough"),
    }


def size_buckets(generalized: GeneralizedTable) -> list[tuple[str, int, Tone]]:
    """Rows by the size of their class, from unique to large enough."""
    k = generalized.protection.k
    sizes, rows = (
        generalized.classes.sizes[generalized.kept],
        generalized.classes.rows[generalized.kept],
    )
    edges = sorted({1, 2, 3, 5, 10, 20, 50, 100, k})
    buckets: list[tuple[str, int, Tone]] = []
    for low, high in zip(edges, [*edges[1:], 0], strict=True):
        label = f"{low}+" if not high else str(low) if high == low + 1 else f"{low}–{high - 1}"
        within = (sizes >= low) & (sizes < high) if high else sizes >= low
        buckets.append(
            (
                label,
                int(rows[within].sum()),
                "risk" if low == 1 else "caution" if low < k else "met",
            )
        )
    return buckets
