"""The `init` and `style learn` commands. Each makes one call, outside any book."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import tomlkit

from novelq import settings
from novelq.cli import shelf, wording
from novelq.errors import BadInput, NeedsAuthor
from novelq.flow import guidance, voices
from novelq.llm import endpoints
from novelq.llm.calls import Brief
from novelq.llm.models import Models
from novelq.llm.transcript import Transcript
from novelq.manuscript.reading import text_of
from novelq.settings import DEFAULT_MODEL, Choice, Settings
from novelq.store import files
from novelq.textfiles import read_text

_LARGEST_FILE = 200_000  # bytes
_TEST_SECONDS = 120


class Preset(NamedTuple):
    protocol: str
    base_url: str | None
    key_variable: str
    model: str | None


PRESETS = {
    "anthropic": Preset("anthropic", None, "ANTHROPIC_API_KEY", DEFAULT_MODEL.partition(":")[2]),
    "openai": Preset("openai", None, "OPENAI_API_KEY", None),
    "deepseek": Preset("openai", "https://api.deepseek.com", "DEEPSEEK_API_KEY", "deepseek-chat"),
    "openrouter": Preset("openai", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", None),
    "ollama": Preset("openai", "http://127.0.0.1:11434/v1", "OLLAMA_API_KEY", None),
    "other": Preset("openai", "", "LLM_API_KEY", None),
}


def init(provider: str | None, model: str | None, base_url: str | None) -> None:
    provider = (provider or _ask(f"Provider ({', '.join(PRESETS)})", "--provider")).lower()
    if not (preset := PRESETS.get(provider)):
        raise BadInput(f"There is no preset for {provider!r}. Choose from: {', '.join(PRESETS)}.")
    base_url = base_url or (
        _ask("Its OpenAI-compatible address", "--base-url") if preset.base_url == "" else preset.base_url
    )
    model = (model or preset.model or _ask("The model's name there", "--model")).removeprefix(f"{preset.protocol}:")
    values = {"model": f"{preset.protocol}:{model}", f"{preset.protocol}_base_url": base_url}
    values |= {"openai_key_variable": preset.key_variable if base_url else None} if preset.protocol == "openai" else {}
    chosen = settings.from_flags(**values)
    if preset.base_url and preset.base_url.startswith("https") and not os.environ.get(preset.key_variable):
        raise BadInput(f"Put your key in the variable {preset.key_variable}, and run this again. It is never saved.")
    if overriding := [name for name in ("NOVELQ_MODEL", f"{preset.protocol.upper()}_BASE_URL") if os.environ.get(name)]:
        print(f"{' and '.join(overriding)} is set in this shell, and holds over the file while it is.")
    _test(
        settings.from_environment().over(chosen).model_copy(update={"deadline": _TEST_SECONDS}),
        f"{preset.protocol}:{model}",
    )
    path = settings.file_path()
    try:
        document = tomlkit.parse(read_text(path, _LARGEST_FILE)) if path.exists() else tomlkit.document()
    except tomlkit.exceptions.ParseError as error:
        raise BadInput(f"{path} isn't valid TOML: {error}.") from None
    for name, value in values.items():
        document.update({name: value}) if value else document.pop(name, None)
    files.replace(path.absolute(), tomlkit.dumps(document).encode())
    print(f"{preset.protocol}:{model} answers. Saved in {path}. Next: novelq write NAME 'What the book is about.'")


def _ask(what: str, flag: str) -> str:
    if not (sys.stdin and sys.stdin.isatty()):
        raise BadInput(f"Give {flag}. {what}.")
    print(f"{what}: ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def _test(chosen: Settings, model: str) -> None:
    brief = Brief(
        label="global/test",
        key="test",
        choice=Choice(model=model),
        system="This tests a connection.",
        user="Say yes.",
        cached=False,
        output_schema=None,
        longest=200,
    )
    answer = Models(endpoints.from_settings(chosen)).ask(Transcript(brief))
    if answer.outcome not in ("answered", "cut"):
        raise NeedsAuthor(f"The test failed, so nothing was saved: {answer.reason}.")


def learn_style(paths: Sequence[Path], name: str | None) -> None:
    chosen, book, samples = settings.load(), shelf.book(name) if name else None, list(map(text_of, paths))
    if book and book.spec.rehearsal:
        raise BadInput(f"{name} is a rehearsal, which calls no model.")
    folder = book.path if book else shelf.library().root
    path = folder / guidance.VOICE
    if not (path.exists() and voices.stamp_of(samples) in read_text(path, _LARGEST_FILE)):
        models, choice = (
            Models(endpoints.from_settings(chosen)),
            (book.run.models if book else chosen.choices({}))["editor"],
        )
        if lack := models.lack(choice.model):
            raise BadInput(f"Can't learn a voice: {lack}.")
        profile, usage = voices.learn(samples, choice, lambda brief: models.ask(Transcript(brief)))
        if path.exists():
            print(f"The profile that was there is now {folder / files.set_aside(folder, path)}.")
        files.replace(path, profile.encode())
        print(f"{profile}\nThat cost {wording.money(usage)}.")
    if book:
        with book.transaction():
            guidance.take_in(book, guidance.Given())
    print(
        f"The profile is in {path}, which you can edit. It holds for {f'{name} from here on' if name else 'new books'}."
    )
