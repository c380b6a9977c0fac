"""An edition as an EPUB 3 file. The same edition always gives the same bytes."""

import zipfile
from io import BytesIO
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined

from novelq.manuscript.covers import cover_at
from novelq.manuscript.edition import Edition, paragraphs

_TEMPLATES = Environment(
    loader=PackageLoader("novelq.manuscript", "epub_parts"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def epub(edition: Edition) -> bytes:
    cover = cover_at(edition.imprint.cover) if edition.imprint.cover else None
    pages = {f"text-{index:04}": section for index, section in enumerate(edition.sections)}
    volume = ""
    listed = [
        (volume := name if section.volume else volume, name) for name, section in pages.items() if section.heading
    ]
    material = {
        "edition": edition,
        "pages": pages,
        "groups": [(first, [name for _, name in group]) for first, group in groupby(listed, lambda pair: pair[0])],
        "cover": cover,
        "picture": cover and f"cover.{cover.media_type.partition('/')[2]}",
        "paragraphs": paragraphs,
    }
    with zipfile.ZipFile(file := BytesIO(), "w") as archive:

        def add(path: str, template: str, **more: object) -> None:
            text = _TEMPLATES.get_template(template).render(material | more)
            archive.writestr(zipfile.ZipInfo(path), text, zipfile.ZIP_DEFLATED)

        archive.writestr(zipfile.ZipInfo("mimetype"), "application/epub+zip")  # first, and not compressed
        add("META-INF/container.xml", "container.xml")
        for name in ("book.opf", "style.css", "title.xhtml", "nav.xhtml", *["cover.xhtml"] * bool(cover)):
            add(f"EPUB/{name}", name)
        for name, section in pages.items():
            add(f"EPUB/{name}.xhtml", "section.xhtml", section=section)
        if cover:
            archive.writestr(zipfile.ZipInfo(f"EPUB/{material['picture']}"), cover.content)
    return file.getvalue()
