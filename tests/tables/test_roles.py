import pandas as pd
import pytest

from privcore import BadInput, audit
from privcore.tables.values.recognizers import is_card_number, is_resident_id
from tests.tables_for_tests import REFERENCE, SCHOOL_REGISTER, frame, needs_reference_data


def role(header, values):
    return audit(pd.DataFrame({header: values, "sex": "F"})).roles[header]


@pytest.mark.parametrize(
    ("expected", "headers"),
    [
        (
            "identifier",
            "Name|first_name|LastName|patientname|Patient ID|studentNo|EMAIL|Mobile "
            "phone|SSN|Home address|Name of "
            "teacher|姓名|家长姓名|身份证号码|联系电话|學號|人员编号|sfzh|序号",
        ),
        (
            "quasi",
            "Age|age_at_diagnosis|Date of Birth|birthdate|ZIP code|zipcode|marital-status|School "
            "name|Mjob|latitude|Admission date|性别|出生年月|民族|户籍所在地|學校名稱|班级|csrq",
        ),
        (
            "sensitive",
            "diagnosis|ICD10|salary-class|Household income|job_salary|Religion|credit "
            "score|诊断结果|家庭年收入|是否低保|政治面貌|期末成绩",
        ),
        ("ordinary", "page|message count|colour|Product name|number of rooms|average|颜色|满意度"),
    ],
)
def test_roles_from_headers(expected, headers):
    values = ["x12", "y34", "x12", "z56"]
    assert {h: role(h, values) for h in headers.split("|")} == dict.fromkeys(
        headers.split("|"), expected
    )


@pytest.mark.parametrize(
    ("expected", "values"),
    [
        ("identifier", "a@example.org|b.c@example.com"),
        ("identifier", "14400012345|144-0001-2346"),
        ("identifier", "(617) 555-0100|+44 20 7946 0000"),
        ("identifier", "11010519491231002X|11010519491231002X"),
        ("identifier", "078-05-1120|219-09-9999"),
        ("identifier", "4111 1111 1111 1111|5500005555555559"),
        ("identifier", "王伟|李娜|欧阳明|张三丰"),
        ("identifier", "Mary Smith|Okafor, John|Li Wei|Ingrid Olsen"),
        ("identifier", "K-101|K-377|K-204|K-950|K-008"),
        ("identifier", "1|2|3|4|5|6"),
        ("identifier", "12 Mill Road|7 High St"),
        ("identifier", "192.0.2.1|192.0.2.7"),
        ("quasi", "1990-03-05|2001年7月1日"),
        ("quasi", "02139|10001|02139"),
        ("quasi", "SW1A 1AA|M1 1AE"),
        ("quasi", "31.2304|39.9042"),
        ("quasi", "男|女"),
        ("quasi", "汉族|回族|白族"),
        ("sensitive", "高血压|糖尿病|胃炎|痛风"),
        ("ordinary", "red|green|blue"),
        ("ordinary", "12.5|7.25|130|9|41.75"),
        ("ordinary", "17|950|3|420|88|6100"),
        ("ordinary", "满意|一般|不满意"),
    ],
)
def test_roles_from_values(expected, values):
    assert role("c7", values.split("|")) == expected


def test_headers_that_only_mention_an_identifier():
    assert role("address", ["U", "R"] * 5) == "quasi"
    assert role("phone type", ["home", "work"] * 5) == "ordinary"
    assert role("school_id", ["1", "2"] * 5) == "quasi"


def test_check_digits():
    assert [is_resident_id(f"11010519491231002{last}") for last in "X1"] == [True, False]
    assert [is_card_number(f"411111111111111{last}") for last in "12"] == [True, False]


@pytest.mark.parametrize(
    ("note", "found"),
    [
        ("家长电话14400012345，请回电", "phone numbers in 1 row"),
        ("argued with Bo Chen", "names from this table"),
    ],
)
def test_one_identifier_in_free_text_is_enough_to_drop_it(note, found):
    table = pd.DataFrame({"name": "Bo Chen", "sex": "F", "notes": ["fine"] * 900 + [note]})
    assert audit(table).roles["notes"] == "identifier"
    assert any(found in warning for warning in audit(table, keep=["notes"]).warnings)


def test_when_nothing_is_recognized_everything_is_checked():
    assert audit(frame(c1="x y y", c2="u u u")).k == 1


def test_naming_quasi_identifiers_leaves_only_identifiers_suggested():
    roles = audit(SCHOOL_REGISTER, quasi=["性别"], keep=["序号"]).roles
    assert [roles[name] for name in ("性别", "民族", "健康状况", "姓名", "序号")] == [
        "quasi",
        "ordinary",
        "ordinary",
        "identifier",
        "ordinary",
    ]


def test_namesakes_are_not_repeats_when_ids_differ():
    assert audit(frame(学号="01 02", 姓名="王伟 王伟", 性别="男 男")).warnings == ()
    assert audit(frame(序号="1 2", 姓名="王伟 王伟", 性别="男 男")).person == "姓名"


@pytest.mark.parametrize(
    ("roles", "message"),
    [({"quasi": ["agee"]}, 'Did you mean "age"'), ({"quasi": ["age"], "person": "age"}, "both")],
)
def test_mistaken_roles(roles, message):
    with pytest.raises(BadInput, match=message):
        audit(frame(age="1 2"), **roles)


@needs_reference_data
def test_student_performance_needs_no_settings():
    found = audit(REFERENCE / "tables" / "student-por.csv")
    assert "identifier" not in found.roles.values()
    assert {found.roles[name] for name in ("school", "sex", "age", "address", "Mjob")} == {"quasi"}
    assert (found.rows, found.roles["health"]) == (649, "sensitive")
