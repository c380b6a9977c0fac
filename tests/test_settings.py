import pytest

from novelq import settings
from novelq.errors import BadInput
from novelq.textfiles import read_text


def test_flags_beat_the_environment_which_beats_the_file_and_a_role_beats_the_rest(tmp_path, monkeypatch):
    toml = 'model = "openai:file"\neffort = "low"\nwindow = 2\nwords = 900\n[writer]\nmodel = "openai:prose"\n'
    (tmp_path / "novelq.toml").write_text(toml)
    monkeypatch.setenv("NOVELQ_EDITOR_MODEL", "openai:env")
    monkeypatch.setenv("NOVELQ_WINDOW", " 6 ")
    loaded = settings.load()
    assert [choice.model for choice in loaded.choices({}).values()] == ["openai:file", "openai:prose", "openai:env"]
    assert (loaded.window, loaded.words) == (6, 900)
    flagged = settings.from_flags(model="openai:flag", writer_effort="HIGH", window=None).over(loaded)
    assert [(c.model, c.effort) for c in flagged.choices({}).values()] == [
        ("openai:flag", e) for e in ("low", "high", "low")
    ]
    assert flagged.window == 6


@pytest.mark.parametrize(
    ("toml", "complaint"),
    [
        ("windwo = 3", "windwo in novelq.toml is not one of novelq's. Did you mean window?"),
        ('[writer]\nmodle = "openai:x"', "Did you mean writer_model?"),
        ("window = 0", "window in novelq.toml: should be greater than or equal to 1"),
        ('model = "claude"', "should be anthropic:ID or openai:ID"),
        ('redis_url = "localhost:6379"', "starts with redis://"),
        ("model = openai:x", "isn't valid TOML"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, toml, complaint):
    (tmp_path / "novelq.toml").write_text(toml)
    with pytest.raises(BadInput) as refusal:
        settings.load()
    assert complaint in str(refusal.value)


def test_a_misspelt_variable_is_refused_and_a_strangers_is_not(monkeypatch):
    monkeypatch.setenv("NOVELQ_SERVICE_HOST", "set by the cluster")
    assert settings.load() == settings.Settings()
    monkeypatch.setenv("NOVELQ_REDIS_ULR", "redis://127.0.0.1")
    with pytest.raises(BadInput, match="Did you mean NOVELQ_REDIS_URL"):
        settings.load()


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        ("A café owner’s debt.\nIt is “due”.", ["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        ("守塔人的女儿发现，\n账本能预言海难。", ["utf-8", "utf-16", "gb18030"]),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, encodings):
    for encoding in encodings:
        (tmp_path / "notes").write_bytes(text.replace("\n", "\r\n").encode(encoding))
        assert read_text(tmp_path / "notes", 1000) == text


@pytest.mark.parametrize(
    ("content", "complaint"), [(b"PK\x03\x04" + bytes(range(256)), "plain text"), (b"a" * 1001, "limit")]
)
def test_a_binary_or_oversized_file_is_refused(tmp_path, content, complaint):
    (tmp_path / "notes").write_bytes(content)
    with pytest.raises(BadInput, match=complaint):
        read_text(tmp_path / "notes", 1000)
