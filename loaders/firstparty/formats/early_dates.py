"""A workbook's dates before 1900 are negative numbers, of which calamine keeps only the time of day."""

import re
import zipfile
from datetime import date, datetime, time, timedelta
from xml.etree import ElementTree

EPOCHS = {False: datetime(1899, 12, 30), True: datetime(1904, 1, 1)}  # by whether the workbook counts from 1904
BUILT_IN_DATE_FORMATS = {"14", "15", "16", "17", "22"}
LITERAL_TEXT = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
NEGATIVE_CELL = re.compile(
    rb'<(?:\w+:)?c\b(?![^>]* t="(?!n"))(?=[^>]* s="(?P<style>\d+)")(?:[^>]*?(?P<place> r="\w+"))?[^>]*+>\s*'
    rb"(?:<(?:\w+:)?f\b[^>]*+>(?:[^<]*+</(?:\w+:)?f>)?\s*)?<(?:\w+:)?v>(?P<days>-[\d.Ee+-]+)</(?:\w+:)?v>\s*</(?:\w+:)?c>"
)


def early_date(days: float, is_from_1904: bool) -> date | float:
    """What lies before the year 1 stays a number, as what lies after 9999 does."""
    try:
        moment = EPOCHS[is_from_1904] + timedelta(days)
    except OverflowError:
        return days
    return moment.date() if moment.time() == time.min else moment


def with_early_dates_spelled(sheet: bytes, book: zipfile.ZipFile) -> bytes:
    """A sheet of this .xlsx, with such dates as ISO 8601."""
    if b"v>-" not in sheet or not (styles := _date_styles(book)):
        return sheet
    is_from_1904 = bool(re.search(rb'date1904="(1|true)"', book.read("xl/workbook.xml")))

    def spelled(cell: re.Match[bytes]) -> bytes:
        if int(cell["style"]) not in styles:
            return cell[0]
        moment, place = early_date(float(cell["days"]), is_from_1904), cell["place"] or b""
        if isinstance(moment, float):
            return b"<c%s><v>%s</v></c>" % (place, cell["days"])
        return b'<c%s t="d"><v>%s</v></c>' % (place, moment.isoformat().encode())

    return NEGATIVE_CELL.sub(spelled, sheet)


def _date_styles(book: zipfile.ZipFile) -> set[int]:
    if "xl/styles.xml" not in book.namelist():
        return set()
    styles = ElementTree.fromstring(book.read("xl/styles.xml"))
    codes = dict.fromkeys(BUILT_IN_DATE_FORMATS, "d") | {
        one.get("numFmtId", ""): one.get("formatCode", "") for one in styles.iterfind("{*}numFmts/*")
    }
    used = (codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/*"))
    return {number for number, code in enumerate(used) if re.search("[dy]", LITERAL_TEXT.sub("", code), re.IGNORECASE)}
