"""The zip archive that an .xlsx or .xlsb workbook is."""

import posixpath
import zipfile
from xml.etree import ElementTree


class ExcelPackage:
    """The parts of a workbook's archive. Their paths are found whatever their letter case and slashes."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        self.is_binary = "xl/workbook.bin" in self._members
        self._workbook_path = "workbook.bin" if self.is_binary else "workbook.xml"

    def read_part(self, path: str) -> bytes:
        """The part at a path that is absolute, or relative to the workbook's folder."""
        absolute = posixpath.normpath(posixpath.join("/xl", path))
        return self._archive.read(self._members[absolute.removeprefix("/").lower()])

    def read_workbook_part(self) -> bytes:
        """The part that lists the sheets, each with the id of a link to its own part."""
        return self.read_part(self._workbook_path)

    def linked_paths(self) -> dict[str | None, str]:
        """The path of each part that the workbook links to, by the link's id."""
        links = ElementTree.fromstring(self.read_part(f"_rels/{self._workbook_path}.rels"))
        return {link.get("Id"): link.get("Target", "") for link in links}

    def read_shared_texts(self) -> bytes:
        """The part with the texts that cells share, or no bytes if there is none."""
        for path, member in self._members.items():
            if "/sharedstrings." in path:
                return self._archive.read(member)
        return b""
