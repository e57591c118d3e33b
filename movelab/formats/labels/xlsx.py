"""One table as a workbook whose text cells can never be formulas or markup.

XlsxWriter takes a text such as `<r>x</r>` for markup, and is several times slower than this.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from itertools import chain
from pathlib import Path
from string import ascii_uppercase

from movelab.core import ExportError
from movelab.formats.labels.cells import plain_text, safe_cell

MOST_ROWS = 1_048_576
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_RELATIONS = f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{{}}</Relationships>'
_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" '
    'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
    f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>'
    f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>',
    "_rels/.rels": _RELATIONS.format(
        f'<Relationship Id="rId1" Type="{_RELATION}/officeDocument" Target="xl/workbook.xml"/>'
    ),
    "xl/_rels/workbook.xml.rels": _RELATIONS.format(
        f'<Relationship Id="rId1" Type="{_RELATION}/worksheet" Target="worksheets/sheet1.xml"/>'
        f'<Relationship Id="rId2" Type="{_RELATION}/styles" Target="styles.xml"/>'
    ),
    "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATION}"><sheets>'
    '<sheet name="Segments" sheetId="1" r:id="rId1"/></sheets></workbook>',
    # Style 1 is the format "Text", in which even what is typed later stays as it is.
    "xl/styles.xml": f'<styleSheet {_MAIN}><fonts count="1"><font><sz val="11"/>'
    '<name val="Calibri"/></font></fonts><fills count="2"><fill><patternFill patternType="none"/>'
    '</fill><fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/>'
    '</borders><cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="2"><xf xfId="0"/>'
    '<xf numFmtId="49" xfId="0" applyNumberFormat="1"/></cellXfs><cellStyles count="1">'
    '<cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
}
_SHEET_START = (
    f'{_DECLARATION}<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView>'
    '</sheetViews><sheetFormatPr defaultColWidth="18" defaultRowHeight="15"/><sheetData>'
)
_NEEDS_CODE = re.compile(r"[\x00-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4})")


def write_xlsx(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write up to 26 columns of text, finite numbers and None."""
    text_cell = cache(_text_cell)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, content in _PARTS.items():
            book.writestr(name, _DECLARATION + content)
        with io.TextIOWrapper(book.open("xl/worksheets/sheet1.xml", "w"), "utf-8") as sheet:
            sheet.write(_SHEET_START)
            for number, row in enumerate(chain([header], rows), 1):
                if number > MOST_ROWS:
                    raise ExportError(f"A sheet holds {MOST_ROWS:,} rows. Export CSV instead.")
                cells = [
                    f'<c r="{letter}{number}"{text_cell(cell)}'
                    if isinstance(cell, str)
                    else f'<c r="{letter}{number}"><v>{cell}</v></c>'
                    for letter, cell in zip(ascii_uppercase, row, strict=False)
                    if cell is not None
                ]
                sheet.write(f'<row r="{number}">{"".join(cells)}</row>')
            sheet.write("</sheetData></worksheet>")


def _text_cell(text: str) -> str:
    if not text:
        return ' s="1"/>'
    # The reader takes guards off, since a workbook may have been a CSV file before.
    if plain_text(text) != text:
        text = safe_cell(text)
    text = _NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))
    return f' s="1" t="inlineStr"><is><t>{text}</t></is></c>'
