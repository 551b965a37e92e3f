"""Split a policy into sentences, and tie list items and table rows to what introduces them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from privcore.policy.document.language import HAN

_LONGEST = 1500
MARKER = re.compile(
    r"\s*(?:[-*+–—](?=\s)|[•·▪◦●○■□◆◇►➢✓✔√✗✘×※>]|\[\d{1,2}\]|[A-H][.)](?=\s)|[甲乙丙丁戊][、．]"
    r"|（[甲乙丙丁戊]）|第[一二三四五六][，、]"
    r"|[(（]\s*(?:\d{1,2}|[a-zA-Z]|[ivx]{1,4}"
    r"|[一二三四五六七八九十]{1,3})\s*[)）]"
    r"|(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})[.)](?=\s|[\u3400-\u9fff])|(?:\d{1,2}"
    r"|[a-z])[、）．]|[①-⑳])\s*"
)
_SECTION = re.compile(
    r"\d{1,2}(?:\.\d{1,2})+\s+(?=[^\W\d]|[\"“])"
    r"|第[一二三四五六七八九十\d]{1,4}条(?:[（(][^）)]{1,12}[）)]|\s+)(?=\S)"
)
_END = re.compile(
    r"[。！？]+[”’）)]*|[.!?]+[\"”’)]*(?:\[\^?\d{1,3}\])?(?=\s+[\"“(]?[A-Z0-9\u3400-\u9fff])"
    r"|(?<=[a-z]{3})[.?](?=[A-Z][a-z]+ )"
    # A heading that a paste has run into its first sentence.
    r"|[A-Za-z]{3}(?=We [a-z])|\b[A-Z][A-Za-z]{4,}(?= We (?:do|will|may|never)\b)"
)
_NEVER_LAST = re.compile(r"(?i)(?:\b(?:e\.g|i\.e|mr|mrs|ms|vs?)|^\W*(?:[\d.]+|[a-z]))\.$")
_ABBREVIATION = re.compile(r"(?i)\b(?:inc|ltd|corp|co|llc|no|art|sec|dr|st|[a-z])\.$")
# A capital after an abbreviation may only be a name's. These are a sentence's: a function word's,
# and that of a subject with its denial.
_OPENING = re.compile(
    r"\s+(?:(?:We|You|It|They|Our|Your|Its|Their|The|This|That|These|Those|There|An?|Any|All|Some"
    r"|Such|Each|No|None|If|When|Where|While|Unless|Although|Because|However|But|Also|As|At|By|For"
    r"|From|In|On|To|With|Without|Except|Under|Upon|After|Before|Once|Please|What|How|Who|Why)"
    r"[\s,'’]|[A-Z]\w+ (?:never|(?:do|does|will|shall) not|(?:do|does|wo)n['’]t)\b)"
)
_TABLE_RULE = re.compile(r"[\s|:-]+")
_PROSE = re.compile(r"。|\s\w{3,}\.(?!\S)|^\s*(?:We(?: \S+){4}|我们.{10})")
_STANDS_ALONE = re.compile(
    r"(?i)(?:we|you|if|when|in addition|this|these|please|our|however|by|for example|it|to)\b"
    r"|我们|如果|若|当|请|您(?!的)"
)


@dataclass(frozen=True, eq=False)
class Sentence:
    """`text` is the policy's text from `start` to `end`, with line breaks as spaces."""

    text: str
    start: int
    end: int
    line: int
    heading: str = ""
    is_heading: bool = False
    lead_in: "Sentence | None" = None  # For the first sentence of a list item, and a table cell.
    header: str | None = None  # For a table cell, its column's header.

    @property
    def quoted(self) -> str:
        """With enough around it to be understood."""
        before = self.header + ":" if self.header else self.lead_in.text if self.lead_in else ""
        return f"{before} {self.text}".lstrip("# ").rstrip()


def split_sentences(text: str) -> list[Sentence]:
    splitter = _Splitter(text)
    for number, (start, end, gap) in enumerate(_lines(text)):
        splitter.read(number, start, end, gap)
    return splitter.sentences


def _lines(text: str) -> Iterator[tuple[int, int, bool]]:
    """Each line's span, and whether a blank line precedes it. Hard-wrapped lines are rejoined."""
    start = end = width = 0
    gap = False
    for line in re.finditer(r"\S[^\r\n]*", text):
        blank = len(re.findall(r"\r\n|\r|\n", text[end : line.start()])) > 1
        if end and (blank or not _continues(text[end - width : end], line[0])):
            yield start, end, gap
            start, gap = line.start(), blank
        elif not end:
            start = line.start()
        width = len(line[0].rstrip())
        end = line.start() + width
    if end:
        yield start, end, gap


def _continues(before: str, after: str) -> bool:
    if before[-1] in ".!?:;。！？：；" or MARKER.match(after) or "|" in before or "\t" in before:
        return False
    if HAN.search(before[-3:]):
        return (
            25 <= len(before) <= 60
            and bool(re.search("[，。、]", before))
            and not re.match("[一二三四五六七八九十]+、", after)
        )
    dangling = re.search(
        r"(?:,|\b(?:the|an?|of|to|with|and|or|your|our|not|by|for|in|any))$", before
    )
    return bool(dangling and not MARKER.match(before)) or (
        len(before) >= 50
        and (after[0].islower() or bool(dangling) or (len(before) < 125 and ". " in before))
    )


class _Splitter:
    def __init__(self, text: str) -> None:
        self.text = text
        self.sentences: list[Sentence] = []
        self.heading = ""
        self.lead_in: Sentence | None = None
        self.items = 0
        self.marked = False  # Whether the open list has bullets or numbers.
        self.header: list[str] = []

    def read(self, number: int, start: int, end: int, gap: bool) -> None:
        line = self.text[start:end]
        cells = list(re.finditer(r"[^|\t]+|(?<=[|\t])(?=[|\t])", line))
        if len(cells) > 1 and self._table_row(number, start, line, cells):
            return
        self.header = []
        marker = MARKER.match(line)
        numbered = marker or _SECTION.match(line)
        start += numbered.end() if numbered else 0
        body = self.text[start:end]
        if not (spans := list(_spans(self.text, start, end))):
            return
        short = len(body) < (25 if HAN.search(body) else 70)
        titled = short and body[-1] not in ".;,:。；，："
        if self.lead_in and not self._is_item(body, bool(marker), gap):
            self.lead_in = None
        is_heading = not self.lead_in and (
            body.startswith("#")
            or (titled and not re.match(r"(?i)we |不[收采共出]|.*(?:不会|会)", body))
        )
        for position, (first, last) in enumerate(spans):
            lead_in = None if position else self.lead_in
            first = section.end() if (section := _SECTION.match(self.text, first, last)) else first
            self._add(first, last, number, is_heading=is_heading, lead_in=lead_in)
        self.items += 1
        self.marked = bool(marker)
        if is_heading:
            self.heading = body.lstrip("# ")
        if (is_heading or body[-1] in ":：") and not (self.lead_in and marker and short):
            self.lead_in, self.items = self.sentences[-1], 0

    def _is_item(self, body: str, marked: bool, gap: bool) -> bool:
        assert self.lead_in
        if marked:
            return not body.isupper() or len(body) < 8
        # Items that end in "; and" go on, whatever the spacing.
        parted = gap and not self.sentences[-1].text.endswith((";", ",", "；", "; and", "; or"))
        if (
            self.lead_in.is_heading
            or (self.items and (self.marked or parted))
            or body.startswith("#")
        ):
            return False
        return not _STANDS_ALONE.match(body)

    def _table_row(self, number: int, start: int, line: str, cells: list[re.Match[str]]) -> bool:
        if _TABLE_RULE.fullmatch(line):
            return True
        if not self.header:
            if MARKER.match(line) or any(len(cell[0]) > 200 for cell in cells):
                return False
            self.header = [cell[0].strip() for cell in cells]
            # A table may have no header, and then its first row holds statements too.
            for cell in filter(lambda cell: _PROSE.search(cell[0]), cells):
                for first, last in _spans(self.text, start + cell.start(), start + cell.end()):
                    self._add(first, last, number)
            return True
        for header, cell in zip([*self.header, *[""] * len(cells)], cells, strict=False):
            for first, last in _spans(self.text, start + cell.start(), start + cell.end()):
                self._add(first, last, number, lead_in=self.lead_in, header=header)
        return True

    def _add(self, start: int, end: int, line: int, **ties: Any) -> None:
        text = re.sub(r"\s", " ", self.text[start:end])
        self.sentences.append(Sentence(text, start, end, line, self.heading, **ties))


def _is_end(text: str, start: int, stop: int) -> bool:
    before = text[max(start, stop - 12) : stop]
    if _NEVER_LAST.search(before):
        return False
    return not _ABBREVIATION.search(before) or bool(_OPENING.match(text, stop))


def _spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    ends = [m.end() for m in _END.finditer(text, start, end) if _is_end(text, start, m.end())]
    for stop in (*ends, end):
        while start < stop:
            cut = stop
            if stop - start > _LONGEST:  # Unpunctuated text must not make the work quadratic.
                cut = (
                    max(
                        text.rfind(mark, start + _LONGEST // 2, start + _LONGEST) for mark in ";； "
                    )
                    + 1
                    or start + _LONGEST
                )
            piece = text[start:cut]
            if piece.strip():
                yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
            start = cut
