import json
import random
from dataclasses import asdict

import pytest

from privcore.anonymity.hierarchies.places import columns as place_columns
from privcore.anonymity.hierarchies.places import levels as places
from privcore.anonymity.hierarchies.places.gazetteer import FILE, gazetteer
from privcore.anonymity.hierarchies.places.levels import Place, place_levels, share_matches
from privcore.tables.table import Column

UNKNOWN, UNKNOWN_ZH = "Other or unknown place", "其他或不详"


def levels_of(header, values, **options):
    return place_levels(Column.of(header, values.split("|")), **options)


def labels_of_first(header, values, **options):
    first = values.split("|")[0]
    return {level.name: level.label(first) for level in levels_of(header, values, **options)}


def test_a_chinese_address_climbs_from_its_county():
    addresses = "杭州市西湖区文三路1号|杭州余杭良渚街道|浙江省义乌市|江苏南京|北京市海淀区"
    assert labels_of_first("住址", addresses, address=True) == {
        "county": "浙江省杭州市西湖区",
        "city": "浙江省杭州市",
        "province": "浙江省",
        "region": "华东",
        "country": "中国",
    }


def test_states_and_countries_climb_to_their_regions():
    assert labels_of_first("state", "MA|VT|NY|CA|NA") == {
        "division": "New England",
        "region": "Northeastern United States",
        "country": "United States",
    }
    assert labels_of_first("native-country", "El-Salvador|Mexico|Cuba|Laos|?") == {
        "subregion": "Central America",
        "continent": "Americas",
    }
    assert labels_of_first("国籍", "法国|德国|意大利|韩国") == {
        "subregion": "西欧",
        "continent": "欧洲",
    }


@pytest.mark.parametrize(
    ("value", "label"),
    [
        ("内蒙古", "内蒙古自治区"),
        ("广西壮", "广西壮族自治区"),
        ("浙江 杭州 余杭 五常街道", "浙江省杭州市余杭区"),
        ("廣東省廣州市天河區體育西路1號", "广东省广州市天河区"),
        ("上海市浦东新区世纪大道1号 200120", "上海市浦东新区"),
        ("310000 浙江省慈溪市浒山街道", "浙江省宁波市慈溪市"),
        ("106臺北市大安區", "台湾台北市"),
        ("北京市市辖区东城区", "北京市东城区"),
        ("湖北省省直辖县级行政区划仙桃市", "湖北省仙桃市"),
        ("东莞市长安镇乌沙村", "广东省东莞市"),
        ("唐山市路北区", "河北省唐山市路北区"),
        ("张三 13800000000 浙江省杭州市", "浙江省杭州市"),
        ("西湖区, 杭州市", "浙江省杭州市西湖区"),
        ("浙江省富阳市", "浙江省杭州市富阳区"),
        ("深圳南山科技园", "广东省深圳市"),
        ("Shenzhen, Guangdong", "广东省深圳市"),
        ("四川省汕尾县杭州路a座", "四川省"),
        ("上海市南京东路100号", "上海市"),
        ("北京市朝阳门内大街2号", "北京市"),
        ("西湖区", "华东"),
        ("南京东路100号", UNKNOWN_ZH),
        ("莘县路2号", UNKNOWN_ZH),
        ("中山公园", UNKNOWN_ZH),
        ("中山12号", UNKNOWN_ZH),
        ("东区3栋", UNKNOWN_ZH),
        ("北京、上海", UNKNOWN_ZH),
        ("330106", UNKNOWN_ZH),
    ],
)
def test_a_chinese_label_is_true_of_its_value(value, label):
    assert Place("county", "zh").label(value) == label


@pytest.mark.parametrize(
    ("value", "label"),
    [
        ("12 Oak St, Salem, OR 97301", "Salem, Oregon"),
        ("12 Oak St Salem OR 97301-1234", "Salem, Oregon"),
        ("Via Roma 3, Lodetto (BS)", UNKNOWN),
        ("Lowell  Massachusetts  US", "Lowell, Massachusetts"),
        ("350 5th Ave, New York, NY 10118", "New York City, New York"),
        ("10 Downing Street, London SW1A 2AA", "London, England, United Kingdom"),
        ("China, Zhejiang, Hangzhou", "Hangzhou, Zhejiang"),
        ("Harbin", "Harbin, Heilongjiang"),
        ("Aichi Prefecture", "Aichi, Japan"),
        ("Athens, Georgia", "Athens, Georgia (US state)"),
        ("Tbilisi, Georgia", "Tbilisi, Georgia"),
        ("united_states", "United States"),
        ("Tinytown, U.S.A.", "United States"),
        ("F.R.A.", "France"),
        ("U.K.", "United Kingdom"),
        ("Korea, Republic of", "South Korea"),
        ("Paris, Germany", "Germany"),
        ("Springfield", "United States"),
        ("CA", "Northern America"),
        ("Georgia", UNKNOWN),
        ("12 OAK CT 97301", UNKNOWN),
        ("100 Main St NE", UNKNOWN),
        ("12 Lincoln", UNKNOWN),
        ("Via Roma, 12", UNKNOWN),
        ("45 Rue de Paris", UNKNOWN),
        ("Flat 2, Broadway", UNKNOWN),
        ("Not USA", UNKNOWN),
        ("NA", UNKNOWN),
        ("US " * 1000, UNKNOWN),
        ("", None),
    ],
)
def test_an_english_label_is_true_of_its_value(value, label):
    assert Place("town").label(value) == label


@pytest.mark.parametrize(
    ("header", "values", "label"),
    [
        ("区县", "朝阳区|海淀区|东城区", "北京市"),
        ("区县", "朝阳区|南关区|宽城区", "吉林省长春市"),
        ("城市", "朝阳|杭州|宁波|大连", "辽宁省"),
        ("Q7", "Georgia|Armenia|France|Spain", "Western Asia"),
        ("Q7", "Georgia|Texas|Ohio|Florida", "South Atlantic states"),
        ("country", "CA|DE|AR|CO", "Northern America"),
        ("state", "CA|DE|AR|CO", "Western United States"),
        ("city", "Springfield|Boston|Worcester|Holyoke|Lowell", "Hampden County, Massachusetts"),
        ("country", "Columbia|Peru|France|Japan|India", "South America"),
        ("nationality", "French|German|Chinese|Irish", "Western Europe"),
    ],
)
def test_the_column_settles_an_ambiguous_name(header, values, label):
    assert next(iter(labels_of_first(header, values).values())) == label


def test_an_unlisted_town_keeps_its_state():
    level = Place("town", within="US")
    assert level.label("12 Oak St, Tinytown OR 97301") == "Oregon"
    assert level.label("1 Elm St, Tinytown, DE") == "Delaware"
    assert level.label("Box 3616, APO AE 49679") == UNKNOWN


def test_an_unlisted_town_is_not_taken_for_its_namesake_elsewhere():
    assert Place("state", within="US-MA", usual="town").label("Pembroke") == UNKNOWN


@pytest.mark.parametrize(
    ("header", "values", "label"),
    [
        ("省份", "33|32|11", "华东"),
        ("城市代码", "3301|3302|3201", "浙江省"),
        ("行政区划代码", "330103|330106|330102|110105", "浙江省杭州市"),  # The first is retired.
        ("区划代码", "330106001|330106002|330102001", "浙江省杭州市西湖区"),
        ("xzqh", "330106001001|330106002003|330102001004", "浙江省杭州市西湖区"),
        ("Q7", "330106|330102|330203|110105|440305", "Hangzhou, Zhejiang"),
        ("country code", "250|276|840", "Western Europe"),
    ],
)
def test_codes_are_places(header, values, label):
    assert next(iter(labels_of_first(header, values).values())) == label


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("邮编", "310000|510000|610000|430000"),
        ("Q7", "310000|510000|610000|430000|210000|230000"),
        ("地区代码", "310012|518000|100080|215000"),
        ("社区编号", "11|12|13|14|15"),
        ("region", "11|12|13|21|22"),
        ("sex", "M|F"),
        ("area", "U|R"),
        ("Q7", "Ford|Toyota|Honda|Lincoln|Pontiac|Plymouth"),
        ("Q7", "Smith|Johnson|Jones|Davis|Wilson|Anderson|Jackson|Lincoln"),
        ("Q7", "Austin|Charlotte|Victoria|Georgia|Virginia"),
        ("surname", "Washington|Houston|Cleveland|Dallas"),
        ("unit", "IT|HR|PR|QA|BI|ML"),
        ("Q7", "BA|BS|MA|MS|MD"),
        ("language", "French|German|Spanish"),
        ("region", "North|South|East|West|Central"),
        ("location", "Home|Office|Mobile|Street"),
        ("state", "SP|RJ|MG|BA|PR|RS|SC|PE"),
        ("社区", "和平|光明|新华|永安|红旗"),
        ("银行", "中国银行|上海银行|北京银行"),
        ("country", "France|Spain|Narnia|Mordor"),
        ("country", ""),
    ],
)
def test_other_columns_have_no_levels(header, values):
    assert levels_of(header, values) == []


def test_numbers_do_not_load_the_gazetteer(monkeypatch):
    for module in (places, place_columns):
        monkeypatch.setattr(module, "gazetteer", None)
    monkeypatch.setattr(place_columns, "match_code", None)
    for values in ("11|12|13", "1.5|2.5", "2024-01-05|2024-02-11", "A12|B7", "98122|10118"):
        assert levels_of("Q7", values) == []


def test_an_address_that_cannot_be_placed_never_passes():
    (level,) = levels_of("address", "189 Kulas Wynd|4110 Old Redmond Rd.", address=True)
    assert (level.name, level.label("189 Kulas Wynd")) == ("town", UNKNOWN)


def test_a_stored_level_covers_new_places_and_holds_no_value():
    level = levels_of("区县", "朝阳区|海淀区|东城区")[0]
    stored = json.loads(json.dumps(asdict(level)))
    assert stored == {
        "name": "province",
        "language": "zh",
        "within": "CN-11",
        "usual": "county",
        "codes": False,
    }
    assert [Place(**stored).label(value) for value in ("朝阳区", "义乌市")] == ["北京市", "浙江省"]


@pytest.mark.parametrize(
    "wrong",
    [
        {"name": "street"},
        {"name": []},
        {"language": "fr"},
        {"within": "Narnia"},
        {"usual": "x"},
        {"codes": 1},
    ],
)
def test_wrong_fields_are_refused(wrong):
    with pytest.raises(ValueError, match="no level of places"):
        Place(**{"name": "city"} | wrong)


def test_levels_match_each_value_once(monkeypatch):
    matched, match = [], places.match_names
    monkeypatch.setattr(places, "match_names", lambda value: matched.append(value) or match(value))
    built = levels_of("state", "MA|VT|NY|CA")
    stored = [Place(**asdict(level)) for level in built]
    share_matches(stored)
    for levels in (built, stored):
        matched.clear()
        assert len({level.label("Ohio") for level in levels}) == 3
        assert matched == ["Ohio"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_two_places_share_a_label(language):
    tree = gazetteer()
    named = {tree.holder(place, 0, language) for place in range(len(tree.ids))}
    assert len({tree.label(place, language) for place in named}) == len(named) > 4000
    assert FILE.stat().st_size < 900_000


@pytest.mark.parametrize("seed", range(6))
def test_levels_nest_and_hold_no_street(seed):
    rng, tree = random.Random(seed), gazetteer()
    language = ("en", "zh")[seed % 2]
    names = [
        tree.label(tree.holder(p, 0, language), language)
        for p in rng.choices(range(len(tree.ids)), k=200)
    ]
    names += rng.sample(sorted(tree.names), 200)
    odd = ["7301", "7301 Zyx St", "魑魅路7301号", "省", "City", "330106", "(", "²", "\n"]
    values = [
        rng.choice(["", " ", ", "]).join(
            rng.choice(rng.choice([names, odd])) for _ in range(rng.randint(1, 3))
        )
        for _ in range(1000)
    ]
    context = {
        "within": rng.choice(["", "US", "CN-33"]),
        "usual": rng.choice(["", "town", "country"]),
        "codes": seed > 3,
    }
    ranks = "town county city province division region country subregion continent"
    levels = [Place(rank, language, **context) for rank in ranks.split()]
    share_matches(levels)
    rows = [[level.label(value) for level in levels] for value in values]
    for n in range(len(levels) - 1):
        assert len({(row[n], row[n + 1]) for row in rows}) == len({row[n] for row in rows})
    assert len({row[0] for row in rows}) > 30
    assert not any(mark in label for row in rows for label in row for mark in ("7301", "Zyx", "魑"))
