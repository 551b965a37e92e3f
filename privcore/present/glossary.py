"""One line for each term of art."""

GLOSSARY = {
    "Rows": "Records in the table.",
    "Classes": "Groups of rows that agree on every quasi-identifier, and so look alike.",
    "Unique rows": "Rows alone in their class: an outsider who knows the values finds the person.",
    "Unique on all columns": "Rows that no other row equals on every released column. Someone who "
    "knows a person's unchecked values too can find them.",
    "k": "The size of the smallest class. Everyone hides among at least k.",
    "Target k": "The smallest class you accept: 3 is a common floor, 5 to 10 suits sensitive data.",
    "Average risk": "The chance of picking the right row for a person, averaged over all rows.",
    "Rows at risk": "Rows in classes smaller than the target k.",
    "l": "l-diversity: the fewest different sensitive values in any class. 1 gives the value away.",
    "t": "t-closeness: how far a class's sensitive values stray from the whole table's, 0 to 1.",
    "Information lost": "How blurred the quasi-identifiers are: 0% is exact, 100% is all hidden.",
    "Identifier": "Names a person outright, like a name or an ID number. Dropped from a release.",
    "Quasi-identifier": "What outsiders can know, like age or postcode. Checked and coarsened.",
    "Sensitive": "What must not be learned about a person, like a diagnosis. Released as it is.",
    "Ordinary": "Neither known to outsiders nor secret. Released as it is, unchecked.",
    "Sharing": "Openly: anyone can get it. Under an agreement: a named recipient who has signed "
    "terms. In an enclave: only on systems that you control. This sets k, and gives a grade.",
    "Pseudonym": "A code made from an ID and a secret key. The same ID and key give the same code "
    "in any file, and without the key nobody can work out the ID.",
    "ε": "Epsilon: the most that one person can sway an answer. Smaller is more private.",
    "Sensitivity": "The most that one person can change the true answer: 1 for a count of people.",
    "Budget": "The total ε that all answers about these people may ever add up to.",
}
