"""Rows of cells from an Excel workbook."""

import datetime
import logging
import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from nmt.errors import UserError
from nmt.files.delimited import Row

_ROWS_TO_FIND_A_TABLE = 100
_LAST_ROW = 1 << 20  # Excel has no more


def sheet_rows(path: Path) -> Iterator[Row]:
    """The first visible sheet that has two columns. A formula gives its saved value."""
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file:
            with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
                book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            tables = list(filter(_has_table, visible)) or visible
            if len(tables) > 1:
                logging.getLogger("nmt").warning(
                    f"{path}: read only the sheet {tables[0].title!r}. Move the rows of "
                    f"{tables[1].title!r} and any later sheet into it if they are wanted."
                )
            yield from _rows(tables[0])
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise UserError(
            f"{path} cannot be read as an Excel workbook ({error}). Save it again, as xlsx or CSV."
        ) from error


def _has_table(sheet: Any) -> bool:
    head = islice(_rows(sheet), _ROWS_TO_FIND_A_TABLE)
    return any(sum(map(bool, cells)) > 1 for _, cells in head)


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs write a wrong size, which would cut the table
    for number, cells in enumerate(islice(sheet.iter_rows(), _LAST_ROW), 1):
        if cells:
            yield number, [_text(cell) for cell in cells]


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":  # an error such as #N/A
        return ""
    if isinstance(value, str):
        return value.replace("_x000D_", "")  # how Excel writes the CR of a pasted line end
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float | int) and not isinstance(value, bool):
        return f"{value * 100:.15g}%" if "%" in cell.number_format else f"{value:.15g}"
    return str(value)
