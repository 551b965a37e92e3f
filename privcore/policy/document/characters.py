"""Undo what fonts and typesetting do to characters."""

import unicodedata

# Unicode 15's Equivalent_Unified_Ideograph for U+2E80 to U+2EF3, which NFKC leaves as they are.
_SUPPLEMENT_RADICALS = (
    "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑𫜹忄心扌攵⺚旡日月歺母民氵氺灬爫爫丬牛"
    "犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑"
    "钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)
_KANGXI_RADICALS_AND_LIGATURES = (*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07))
_PLAIN = {
    **dict(enumerate(_SUPPLEMENT_RADICALS, 0x2E80)),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in _KANGXI_RADICALS_AND_LIGATURES},
    **str.maketrans("\u2f3e\u2fad", "户青"),  # Simplified fonts draw these radicals so.
    **str.maketrans("\u00a0\u2011", " -", "\x00\u00ad\u200b\u2060\ufeff"),
}


def plain_characters(text: str) -> str:
    return unicodedata.normalize("NFC", text.translate(_PLAIN))
