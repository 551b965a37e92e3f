"""Write data/samples/school_register.xlsx: a synthetic register, laid out as schools keep them.

No person in it exists. Area code 990101 and phone prefix 144000 are assigned to nobody.
"""

import datetime as dt
import random

import xlsxwriter

from privcore.resources import SAMPLES

SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩冯邓曹"
GIVEN = {"男": "浩宇轩泽博文俊杰明辉子涛晨睿航磊", "女": "欣怡诗涵雨婷思琪梓萱佳悦静雅慧彤"}
HEADER = [
    "序号",
    "学号",
    "姓名",
    "身份证号",
    "性别",
    "出生日期",
    "民族",
    "年级",
    "家庭邮编",
    "家长电话",
    "健康状况",
    "资助类型",
    "期末总分",
]
GRADES = {"七年级": 2012, "八年级": 2011, "九年级": 2010}
ETHNICITIES = {"汉族": 88, "回族": 4, "满族": 3, "壮族": 2, "苗族": 2, "蒙古族": 1}
POSTCODES = {"310011": 30, "310012": 26, "310013": 18, "310030": 14, "311100": 8, "311121": 4}
HEALTH = {"良好": 52, "近视": 32, "过敏性鼻炎": 8, "哮喘": 4, "贫血": 3, "心理辅导中": 1}
SUPPORT = {"无": 76, "营养餐补助": 12, "低保家庭": 7, "建档立卡": 5}
PUPILS_A_GRADE = 160


def main() -> None:
    draw = random.Random(0)

    def pick(weights: dict[str, int]) -> str:
        return draw.choices(list(weights), list(weights.values()))[0]

    with xlsxwriter.Workbook(SAMPLES / "school_register.xlsx") as book:
        book.set_properties({"created": dt.datetime(2025, 9, 1), "comments": "Synthetic data"})
        sheet = book.add_worksheet("学生名册")
        title = book.add_format({"bold": True, "font_size": 14, "align": "center"})
        sheet.merge_range(
            0, 0, 0, len(HEADER) - 1, "示例中学学生信息登记表（合成数据 / synthetic）", title
        )
        sheet.write_row(1, 0, ["填报单位：示例中学教务处", *[""] * 8, "填报日期：2025年9月1日"])
        sheet.write_row(2, 0, HEADER, book.add_format({"bold": True, "bottom": 1}))
        sheet.set_column(1, len(HEADER) - 1, 12)
        sheet.set_column(3, 3, 22)
        sheet.set_column(5, 5, 15, book.add_format({"num_format": "yyyy-mm-dd"}))
        for number in range(len(GRADES) * PUPILS_A_GRADE):
            grade = list(GRADES)[number // PUPILS_A_GRADE]
            sex = draw.choice("男女")
            born = dt.date(GRADES[grade], 9, 1) + dt.timedelta(draw.randrange(365))
            digits = f"990101{born:%Y%m%d}{number % 500 * 2 + (sex == '男'):03}"
            check = (1 - sum(int(d) << (17 - n) for n, d in enumerate(digits))) % 11
            row = [
                number + 1,
                f"0{GRADES[grade] - 1987}{number % PUPILS_A_GRADE + 1:04}",
                draw.choice(SURNAMES) + "".join(draw.sample(GIVEN[sex], draw.choice((1, 2, 2)))),
                digits + "0123456789X"[check],
                sex,
                born if draw.random() < 0.85 else f"{born.year}年{born.month}月{born.day}日",
                pick(ETHNICITIES),
                grade,
                pick(POSTCODES),
                f"144000{draw.randrange(10**5):05}",
                pick(HEALTH),
                pick(SUPPORT),
                min(round(draw.gauss(520, 70)), 690),
            ]
            sheet.write_row(number + 3, 0, row)


if __name__ == "__main__":
    main()
