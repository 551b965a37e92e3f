"""The definitions in plain Python, sharing no code with privcore, and random cases for them."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, product

import pandas as pd
from hypothesis import strategies as st

SENSITIVE = {"secret": False, "amount": True}  # Whether each is ordered.


def classes(rows, quasi):
    found = defaultdict(list)
    for row in rows:
        found[tuple(row[name] for name in quasi)].append(row)
    return list(found.values())


def size(members, person):
    return max(len({row[person] for row in members} - {""}), 1) if person else len(members)


def known(members, column):
    return Counter(row[column] for row in members if row[column])


def distance(members, everyone, column):
    def shares(rows, values):
        return [Fraction(sum(row[column] == value for row in rows), len(rows)) for value in values]

    def gaps(some, others, values):
        return [p - q for p, q in zip(shares(some, values), shares(others, values), strict=True)]

    if not SENSITIVE[column]:
        return sum(map(abs, gaps(members, everyone, {row[column] for row in everyone}))) / 2
    values = sorted(known(everyone, column), key=float)
    some, others = ([row for row in rows if row[column]] for rows in (members, everyone))
    moved = sum(map(abs, accumulate(gaps(some, others, values)))) if some else 0
    return max(Fraction(moved) / max(len(values) - 1, 1), abs(gaps(members, everyone, [""])[0]))


def passes(members, everyone, rules, sensitive, person):
    if size(members, person) < rules["k"]:
        return False
    for column in sensitive:
        counts = sorted(known(members, column).values(), reverse=True)
        l, kind, total = rules.get("l"), rules.get("diversity", "distinct"), sum(counts)
        if l and len(counts) < l:
            return False
        if (
            l
            and kind == "entropy"
            and -sum(n / total * math.log(n / total) for n in counts) < math.log(l) - 1e-9
        ):
            return False
        if l and kind == "recursive" and counts[0] >= rules["c"] * sum(counts[l - 1 :]):
            return False
        if "t" in rules and distance(members, everyone, column) > Fraction(str(rules["t"])):
            return False
    return True


@dataclass
class Case:
    rows: list
    trees: dict  # For each quasi-identifier: leaf -> its labels, from exact to *.
    sensitive: list
    person: str | None
    rules: dict

    def arguments(self, folder):
        for name, tree in self.trees.items():
            (folder / f"{name}.csv").write_text(
                "".join(";".join(row) + "\n" for row in tree.values())
            )
        roles = {"quasi": list(self.trees), "sensitive": self.sensitive, "person": self.person}
        return {"table": pd.DataFrame(self.rows), "hierarchies": folder, "keep": ["tag"], **roles}

    def scores(self, levels, weights=None):
        """Loss and discernibility, or None if more rows would go than may."""
        n, weights = len(self.rows), weights or dict.fromkeys(self.trees, 1)
        rows = [
            row | {q: self.trees[q][row[q]][at] for q, at in levels.items()} for row in self.rows
        ]
        kept = [
            c
            for c in classes(rows, levels)
            if passes(c, self.rows, self.rules, self.sensitive, self.person)
        ]
        gone = n - sum(map(len, kept))
        if not kept or gone > Fraction(str(self.rules["suppress"])) * n:
            return None
        lost = sum(
            Fraction(
                sum(labels[at] == row[q] for labels in self.trees[q].values()) - 1,
                len(self.trees[q]) - 1,
            )
            * weights[q]
            for members in kept
            for row in members
            for q, at in levels.items()
        )
        return {
            "loss": float((lost / sum(weights.values()) + gone) / n),
            "discernibility": sum(len(members) ** 2 for members in kept) + n * gone,
        }

    def nodes(self):
        heights = [range(len(next(iter(tree.values())))) for tree in self.trees.values()]
        return [dict(zip(self.trees, node, strict=True)) for node in product(*heights)]


@st.composite
def cases(draw):
    rng = draw(st.randoms(use_true_random=True))
    trees = {}
    for name in ("qa", "qb", "qc", "qd")[: rng.randint(1, 4)]:
        leaves = [f"v{n}" for n in range(rng.randint(2, 7))] + [""] * (rng.random() < 0.4)
        tree = {leaf: [leaf] for leaf in leaves}
        for level in range(rng.randint(0, 2)):
            parents = {row[-1]: f"g{level}x{rng.randrange(4 - level)}" for row in tree.values()}
            if len(set(parents.values())) > 1:
                for row in tree.values():
                    row.append(parents[row[-1]])
        trees[name] = {leaf: [*row, "*"] for leaf, row in tree.items()}
    person = rng.choice([None, None, "who"])
    rows = [
        {name: rng.choices(list(tree), range(len(tree), 0, -1))[0] for name, tree in trees.items()}
        | {
            "secret": rng.choice(["a", "a", "b", "c", ""]),
            "amount": rng.choice(["1", "2", "10", "-3", "7.5", ""]),
        }
        | {"tag": f"r{n}"}
        | ({"who": rng.choice(["", *(f"p{p}" for p in range(14))])} if person else {})
        for n in range(rng.randint(1, 45))
    ]
    rows[0]["amount"] = "2"
    rules = {"k": rng.randint(1, 5), "suppress": rng.choice([0, 0.05, 0.2, 0.5, 1])}
    rules |= rng.choice(
        [
            {},
            {},
            {"l": 2},
            {"l": rng.choice([1.5, 2]), "diversity": "entropy"},
            {"l": 2, "diversity": "recursive", "c": rng.choice([1, 2, 3])},
        ]
    )
    rules |= rng.choice([{}, {}, {"t": rng.choice([0.1, 0.25, 0.4])}])
    return Case(rows, trees, rng.sample(list(SENSITIVE), rng.randint(1, 2)), person, rules)
