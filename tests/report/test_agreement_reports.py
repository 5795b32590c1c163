"""No report of a study with a comparator speaks of the truth. The data are synthetic."""

import io
import re
import zipfile
from html import unescape

import pytest

import cutline
from cutline.analyses import catalogue
from cutline.document import citations
from cutline.report.workbook import workbook
from tests.analyses.agreement_studies import KINDS, forbidden_in


def text_of(markup):
    return unescape(re.sub(r"(?s)<(style|script)\b.*?</\1>|<[^>]*>", " ", markup))


def text_in_package(content, part):
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        return " ".join(text_of(package.read(name).decode()) for name in package.namelist() if re.match(part, name))


def with_every_part(kind):
    return KINDS[kind]().changed(parts=tuple(catalogue.PARTS))


def assert_speaks_of_agreement(text):
    assert "ercent agreement" in text
    text = " ".join(text.split())
    for source in vars(citations).values():  # the titles of other people's papers
        if isinstance(source, citations.Reference):
            text = text.replace(source.text, "")
    assert forbidden_in(text) == []


@pytest.mark.parametrize("kind", KINDS)
def test_the_html_report(kind):
    assert_speaks_of_agreement(text_of(cutline.report_html(with_every_part(kind))))


@pytest.mark.parametrize("kind", ["cutoff", "band", "tiers", "compared"])
def test_the_workbook(kind):
    assert_speaks_of_agreement(text_in_package(workbook(with_every_part(kind)), r"xl/(shared|worksheets/sheet)"))
