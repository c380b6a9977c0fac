"""An edition as a Word document."""

from io import BytesIO

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Inches, Pt, RGBColor
from docx.styles.styles import Styles
from lxml.etree import SubElement

from novelq.manuscript.covers import cover_at
from novelq.manuscript.edition import Edition, Run, paragraphs


def docx(edition: Edition) -> bytes:
    document = Document()
    properties = document.core_properties
    properties.title, properties.author = edition.title[:255], edition.imprint.author[:255]
    properties.language, properties.identifier, properties.comments = edition.language, edition.identifier, ""
    _set_styles(document.styles, edition.language)
    if edition.imprint.cover:
        document.add_picture(BytesIO(cover_at(edition.imprint.cover).content), width=Inches(5.5))
    end = document.element.body.sectPr
    styles = {
        name: document.styles[name].style_id for name in ("Title", "Heading 1", "Heading 2", "Body Text", "Break")
    }

    def add(style: str, runs: list[Run]) -> None:
        end.addprevious(_paragraph(styles[style], runs))

    add("Title", [Run(edition.title)])
    add("Break", [Run(edition.imprint.author)])
    level = "Heading 2" if edition.has_volumes else "Heading 1"
    for section in edition.sections:
        for style, text in (("Heading 1", section.volume), (level if section.number else "Heading 1", section.heading)):
            if text:
                add(style, [Run(text)])
        for runs in paragraphs(section.prose):
            add("Body Text" if runs else "Break", runs or [Run("* * *")])
    document.save(file := BytesIO())
    return file.getvalue()


def _set_styles(styles: Styles, language: str) -> None:
    chinese = language.startswith("zh")
    styles.add_style("Break", WD_STYLE_TYPE.PARAGRAPH)  # type: ignore[no-untyped-call]
    for name, size in (("Title", 28), ("Heading 1", 18), ("Heading 2", 16), ("Body Text", 12), ("Break", 12)):
        style, prose = styles[name], name == "Body Text"
        form, marks = style.paragraph_format, style.element.get_or_add_rPr()
        marks._remove_rFonts()  # the theme's would win
        style.font.name, style.font.size, style.font.color.rgb = "Georgia", Pt(size), RGBColor(0, 0, 0)
        marks.rFonts.set(qn("w:eastAsia"), "SimSun")
        marks.append(OxmlElement("w:lang", {qn("w:eastAsia" if chinese else "w:val"): language}))
        form.alignment = WD_ALIGN_PARAGRAPH.LEFT if prose else WD_ALIGN_PARAGRAPH.CENTER
        form.first_line_indent = Pt(24 if chinese else 18) if prose else None
        form.page_break_before, form.line_spacing = name.startswith("Heading"), 1.3
        form.space_before, form.space_after = Pt(0 if prose else 2 * size - 12), Pt(0 if prose else size)


def _paragraph(style: str, runs: list[Run]) -> BaseOxmlElement:
    """As XML, since python-docx's own objects take ten times as long."""
    paragraph = OxmlElement("w:p")
    SubElement(SubElement(paragraph, qn("w:pPr")), qn("w:pStyle"), {qn("w:val"): style})
    for run in runs:
        marks = SubElement(element := SubElement(paragraph, qn("w:r")), qn("w:rPr"))
        for mark in ["w:b"] * run.bold + ["w:i"] * run.italic:
            SubElement(marks, qn(mark))
        for index, line in enumerate(run.text.split("\n")):
            if index:
                SubElement(element, qn("w:br"))
            SubElement(element, qn("w:t"), {qn("xml:space"): "preserve"}).text = line
    return paragraph
