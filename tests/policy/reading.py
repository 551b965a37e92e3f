from privcore.api.policy_review import PolicyReview
from privcore.policy.analysis import analyze


def stated(text):
    """Statements as "not share email address > advertiser"; the owner as collector is left out."""
    return {
        f"{'not ' * s.negated}{s.sense} {s.data}{f' > {s.entity}' * (s.entity != 'we')}"
        for s in analyze(text).statements
    }


def outcome(text):
    """The strongest finding: its rule, or "qualified", or None."""
    findings = analyze(text).findings
    return (
        findings and (findings[0].rule if findings[0].kind != "qualified" else "qualified")
    ) or None


def table(text):
    """Lines of "input => expected"."""
    return [
        tuple(part.strip().replace("⏎", "\n") for part in line.split("=>"))
        for line in text.strip().splitlines()
    ]


def expected(text):
    return set(filter(None, text.split("; ")))


def reviewed(text):
    """By the rules alone."""
    return PolicyReview("policy", analyze(text))
