"""The library that the settings name."""

from novelq import settings
from novelq.store.book import Book
from novelq.store.library import Library


def library() -> Library:
    return Library(settings.load().library)


def book(name: str) -> Book:
    return library().open(name)
