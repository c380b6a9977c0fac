"""Settings, from flags, the environment and a TOML file, in that order of precedence."""

import os
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationError

from novelq.errors import BadInput
from novelq.story.shape import ROLES, Role
from novelq.story.values import AnyCase, Value
from novelq.textfiles import read_text

DEFAULT_MODEL = "anthropic:claude-sonnet-5-6"
DEFAULT_WINDOW = 4
DEFAULT_WORDS = 3000
SHORTEST_WORDS, LONGEST_WORDS = 50, 20_000
DEFAULT_REWRITES = 2
MOST_REWRITES = 4
DEFAULT_BRIEF_TOKENS = 16_000
_PREFIX = "NOVELQ_"
_LARGEST_FILE = 100_000


def _model_name(name: str) -> str:
    provider, _, model = name.partition(":")
    if provider not in ("anthropic", "openai") or model.split() != [model]:
        raise ValueError(f"{name!r} should be anthropic:ID or openai:ID, such as {DEFAULT_MODEL}")
    return name


def _listed(names: object) -> object:
    """Names with commas between them, or `none`."""
    return [name for name in names.replace(",", " ").split() if name != "none"] if isinstance(names, str) else names


def _login(login: str) -> str:
    user, _, password = login.partition(":")
    if not (user and password and login.isascii()) or "," in login:
        raise ValueError("should be USER:PASSWORD, in ASCII and without commas")
    return login


def _address(*schemes: str) -> AfterValidator:
    def check(url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in schemes or not parts.hostname or parts.port == 0:
            raise ValueError(f"should be a URL that starts with {' or '.join(f'{s}://' for s in schemes)}")
        return url

    return AfterValidator(check)


ModelName = Annotated[str, AfterValidator(_model_name)]
Effort = Annotated[Literal["default", "none", "minimal", "low", "medium", "high", "xhigh", "max"], AnyCase]
Fallbacks = Annotated[list[ModelName], BeforeValidator(_listed)]
Window = Annotated[int, Field(ge=1, le=128)]
Words = Annotated[int, Field(ge=SHORTEST_WORDS, le=LONGEST_WORDS)]
Context = Annotated[int, Field(ge=2000)]


class Choice(Value):
    """The model that plays a role."""

    model: ModelName = DEFAULT_MODEL
    effort: Effort = "default"  # the provider's
    fallback: Fallbacks = Field(default=[])  # for when the model is overloaded or away
    context: Context | None = None  # the tokens that it can hold, brief and answer together

    @property
    def models(self) -> list[str]:
        return [self.model, *self.fallback]


class Settings(Value):
    """None means that nobody said."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    library: Path = Path("books")
    redis_url: Annotated[str, _address("redis", "rediss")] | None = None
    anthropic_base_url: Annotated[str, _address("http", "https")] | None = None
    openai_base_url: Annotated[str, _address("http", "https")] | None = None
    openai_key_variable: Annotated[str, Field(pattern=r"^[A-Z][A-Z0-9_]*_API_KEY$")] = "OPENAI_API_KEY"
    deadline: Annotated[float, Field(ge=1, le=86_400)] = 900  # seconds that a call may go without a word
    max_calls: Annotated[int, Field(ge=1)] | None = None  # at once, to one model, from the whole fleet
    calls_per_minute: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    webhook_url: Annotated[str, _address("http", "https")] | None = None
    metrics_port: Annotated[int, Field(ge=1, le=65535)] | None = None
    metrics_address: str = "127.0.0.1"
    flower_login: Annotated[str, AfterValidator(_login)] | None = None
    web_token: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{16,200}$")] | None = None
    rehearsal_pace: Annotated[float, Field(ge=0, le=1000)] | None = None  # times the reference pace; 0 is at once
    log_format: Annotated[Literal["json", "text"], AnyCase] | None = None
    window: Window | None = None
    words: Words | None = None
    genre: str | None = None
    polish: bool | None = None
    rewrites: Annotated[int, Field(ge=0, le=MOST_REWRITES)] | None = None
    brief_tokens: Annotated[int, Field(ge=4000, le=200_000)] | None = None
    model: ModelName | None = None
    effort: Effort | None = None
    fallback: Fallbacks | None = None
    context: Context | None = None
    architect_model: ModelName | None = None
    architect_effort: Effort | None = None
    architect_fallback: Fallbacks | None = None
    architect_context: Context | None = None
    writer_model: ModelName | None = None
    writer_effort: Effort | None = None
    writer_fallback: Fallbacks | None = None
    writer_context: Context | None = None
    editor_model: ModelName | None = None
    editor_effort: Effort | None = None
    editor_fallback: Fallbacks | None = None
    editor_context: Context | None = None

    def over(self, weaker: "Settings") -> "Settings":
        """A key goes only to the address that it was named with."""
        said = self.model_fields_set | (
            {"openai_key_variable"} if self.openai_base_url not in (None, weaker.openai_base_url) else set()
        )
        return weaker.model_copy(update={name: getattr(self, name) for name in said})

    def choices(self, standing: Mapping[Role, Choice]) -> dict[Role, Choice]:
        """The standing choices, changed where these settings say so."""
        said = {role: {name: getattr(self, f"{role}_{name}") for name in Choice.model_fields} for role in ROLES}
        return {
            role: standing.get(role, Choice()).model_copy(update={k: v for k, v in said[role].items() if v is not None})
            for role in ROLES
        }


def load() -> Settings:
    """The environment over the file. Flags go over both."""
    return from_environment().over(_from_file())


def from_flags(**flags: object) -> Settings:
    return _layer({name: value for name, value in flags.items() if value is not None}, "--{flag}")


def from_environment() -> Settings:
    values = {name: os.environ.get(name.upper(), "") for name in ("anthropic_base_url", "openai_base_url")}
    known = [*Settings.model_fields, "config"]
    for variable, value in os.environ.items():
        name = variable.removeprefix(_PREFIX).lower()
        # Other programs set variables with this prefix too, so only a near miss is taken for a mistake.
        if variable.startswith(_PREFIX) and name != "config" and get_close_matches(name, known, cutoff=0.75):
            values[name] = value
    return _layer({name: value for name, value in values.items() if value.strip()}, "The variable {variable}")


def file_path() -> Path:
    return Path(os.environ.get(_PREFIX + "CONFIG") or "novelq.toml").expanduser()


def _from_file() -> Settings:
    path = file_path()
    if not os.environ.get(_PREFIX + "CONFIG") and not path.exists():
        return Settings()
    try:
        document = tomllib.loads(read_text(path, _LARGEST_FILE))
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path} isn't valid TOML: {error}.") from None
    values: dict[str, object] = {}
    for name, value in document.items():
        values |= {f"{name}_{key}": item for key, item in value.items()} if isinstance(value, dict) else {name: value}
    settings = _layer(values, "The setting {name} in {path}", path)
    if "library" in values:
        return settings.model_copy(update={"library": path.parent / settings.library.expanduser()})
    return settings


def _layer(values: Mapping[str, object], label: str, path: Path | None = None) -> Settings:
    """One source's settings. What it says of all roles holds for each role that it doesn't name."""
    try:
        settings = Settings.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        if fault["type"] == "extra_forbidden":
            guess = get_close_matches(name.lower(), Settings.model_fields, n=1)
            hint = f"Did you mean {_spelt(guess[0], label)}?" if guess else "docs/settings.md lists them."
            problem = f" is not one of novelq's. {hint}"
        else:
            problem = f": {fault['msg'].removeprefix('Value error, ').removeprefix('Input ')}."
        thing = label.format(name=name, path=path, flag=name.replace("_", "-"), variable=_spelt(name, label))
        raise BadInput(thing + problem) from None
    shared = [name for name in Choice.model_fields if name in values]
    spread = {f"{role}_{name}": getattr(settings, name) for role in ROLES for name in shared}
    return settings.model_copy(update={name: value for name, value in spread.items() if name not in values})


def _spelt(name: str, label: str) -> str:
    if "{variable}" not in label:
        return name
    return name.upper() if name.endswith("_base_url") else _PREFIX + name.upper()
