"""What the workbook library does not tell: how far each sheet reaches before it is loaded, and what lies hidden."""

import io
import zipfile

from cutline.tables.size_limits import SHEET_CELLS, UNPACKED_SHEET_MB, UnpackedSize, check_limit

from .excel_package import ExcelPackage
from .ods_metadata import scan_ods
from .sheet_metadata import SheetMetadata
from .xls_metadata import scan_xls
from .xlsb_metadata import scan_xlsb
from .xlsx_metadata import scan_xlsx


def scan_workbook(data: bytes) -> list[SheetMetadata]:
    """The metadata of each sheet, in the workbook's order; or an InputError if loading it would pass a limit.

    A sheet is loaded as a full rectangle, so one stray cell far away can ask for more memory than there is.
    """
    if not data.startswith(b"PK"):
        return _within_limits(scan_xls(data), are_loaded_together=True)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        UnpackedSize(UNPACKED_SHEET_MB).add(sum(member.file_size for member in archive.infolist()))
        if "content.xml" in archive.namelist():
            return _within_limits(scan_ods(archive.read("content.xml")), are_loaded_together=True)
        package = ExcelPackage(archive)
        sheets = scan_xlsb(package) if package.is_binary else scan_xlsx(package)
        return _within_limits(sheets, are_loaded_together=False)


def _within_limits(sheets: list[SheetMetadata], are_loaded_together: bool) -> list[SheetMetadata]:
    """The sheets, once their cells and text have passed the limits. The library loads some formats' all at once."""
    cells = [sheet.cells for sheet in sheets]
    check_limit(sum(cells) if are_loaded_together else max(cells, default=0), SHEET_CELLS)
    UnpackedSize(UNPACKED_SHEET_MB).add(sum(sheet.text_length for sheet in sheets))
    return sheets
