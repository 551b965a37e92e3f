"""One line for each term of art."""

from privcore.language import Message, constant

# Looked up in English. The terms that are shown are marked, so that `tr` finds them.
GLOSSARY: dict[str, Message] = {
    constant("Rows"): constant("Records in the table."),
    constant("Classes"): constant(
        "Groups of rows that agree on every quasi-identifier, and so look alike."
    ),
    constant("Unique rows"): constant(
        "Rows alone in their class: an outsider who knows the values finds the person."
    ),
    constant("Unique on all columns"): constant(
        "Rows that no other row equals on every released column. Someone who knows a "
        "person's unchecked values too can find them."
    ),
    constant("k"): constant("The size of the smallest class. Everyone hides among at least k."),
    constant("Target k"): constant(
        "The smallest class you accept: 3 is a common floor, 5 to 10 suits sensitive data."
    ),
    constant("Average risk"): constant(
        "The chance of picking the right row for a person, averaged over all rows."
    ),
    constant("Rows at risk"): constant("Rows in classes smaller than the target k."),
    constant("l"): constant(
        "l-diversity: the fewest different sensitive values in any class. 1 gives the value away."
    ),
    constant("t"): constant(
        "t-closeness: how far a class's sensitive values stray from the whole table's, 0 to 1."
    ),
    constant("Information lost"): constant(
        "How blurred the quasi-identifiers are: 0% is exact, 100% is all hidden."
    ),
    constant("Identifier"): constant(
        "Names a person outright, like a name or an ID number. Dropped from a release."
    ),
    constant("Quasi-identifier"): constant(
        "What outsiders can know, like age or postcode. Checked and coarsened."
    ),
    constant("Sensitive"): constant(
        "What must not be learned about a person, like a diagnosis. Released as it is."
    ),
    constant("Ordinary"): constant(
        "Neither known to outsiders nor secret. Released as it is, unchecked."
    ),
    "Sharing": constant(
        "Openly: anyone can get it. Under an agreement: a named recipient who has "
        "signed terms. In an enclave: only on systems that you control. This sets k, "
        "and gives a grade."
    ),
    "Pseudonym": constant(
        "A code made from an ID and a secret key. The same ID and key give the same "
        "code in any file, and without the key nobody can work out the ID."
    ),
    constant("ε"): constant(
        "Epsilon: the most that one person can sway an answer. Smaller is more private."
    ),
    constant("Sensitivity"): constant(
        "The most that one person can change the true answer: 1 for a count of people."
    ),
    constant("Budget"): constant(
        "The total ε that all answers about these people may ever add up to."
    ),
}
