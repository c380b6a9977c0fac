"""Errors meant for a person: each names the thing, the cause and the way out."""


class NovelqError(Exception):
    exit_status = 1


class Damaged(NovelqError):
    """A book's files are not what its log says they are."""


class BadInput(NovelqError):
    exit_status = 2


class NeedsAuthor(NovelqError):
    exit_status = 3


class Miss(Exception):
    """An answer that can't be used. The message is shown to the author, and to the model when it is asked again."""
