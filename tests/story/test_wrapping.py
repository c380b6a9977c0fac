import pytest

from novelq.story.wrapping import bare_prose, bare_title

PROSE = "The lamp was out.\n\n* * *\n\nShe climbed anyway."


@pytest.mark.parametrize(
    "before",
    [
        "<think>Plan the scene.</think>",
        "First I should plan.\n</think>",
        "Here is chapter 5:",
        "Sure! Here’s the draft of Chapter Five, as requested.\n\n---",
        "Certainly!",
        "Sure, I can help with that. Here is chapter 2:",
        "好的，我明白了。以下是第五章：",
        "Here you go:",
        "Chapter 5: The Gate.",
        "A word.\n<prose>",
        "# Chapter 5: The Dark Tower",
        "**Chapter Twenty-One**\n\nThe Dark Tower",
        "CHAPTER V",
        "Title: The Dark Tower",
        "《The Dark Tower》",
        "好的，以下是第五章的正文：",
        "第五章 黑塔",
        "第5章",
        "```markdown",
    ],
)
def test_thoughts_greetings_and_titles_are_taken_off_the_front(before):
    assert bare_prose(f"{before}\n\n{PROSE}", "The Dark Tower") == PROSE


@pytest.mark.parametrize(
    "after",
    [
        "Would you like me to continue with chapter 6?",
        "---\n\nLet me know if you'd like any changes!",
        "*(Word count: 3,012)*",
        "[End of Chapter 5]",
        "To be continued...",
        "Would you like me to continue? I could:\n- Write the storm\n- Stop here",
        "---\n*Note: I kept the chapter close to 3,000 words.*",
        "（注：本章约3000字，已按大纲要求完成。）",
        "（本章完）",
        "如果需要，我可以继续写下一章。",
        "（全文约3000字）",
        "```",
        "<think>Was that long enough",
    ],
)
def test_offers_and_counts_are_taken_off_the_end(after):
    assert bare_prose(f"{PROSE}\n\n{after}", "The Dark Tower") == PROSE


@pytest.mark.parametrize(
    "line",
    [
        "Here is what my mother knew about the sea:",
        "Sure, he had a boat.",
        "Of course.",
        "“Would you like me to continue?” she asked.",
        "Should I continue down the stairs, or go back for the lamp?",
        "I can feel the draft under the door even now.",
        "Here is the room, and the draft that never left it.",
        "Chapter and verse, he gave her the lot.",
        "Chapter 11 bankruptcy had a smell, and the office had it.",
        "I hope he drowned.",
        "Happy to be alone at last, she shut the window against the draft and slept.",
        "Should I go on?",
        "Here is what the draft board never knew about my brother.",
        "“The Dark Tower!”",
        "- Non, dit-il.",
        "如果这是命，那就让我继续走下去吧。",
        "希望像一盏灯。她擦干眼泪，提起笔，继续写那封信。",
        "这是她第一次读父亲留下的草稿。",
        "第一回合，他就输了。",
        "这是他第一次出海。",
        "如果明天还下雨，她就不走了。",
    ],
)
def test_prose_that_only_resembles_wrapping_is_kept(line):
    text = f"{line}\n\n{PROSE}\n\n{line}"
    assert bare_prose(text, "The Dark Tower") == text


def test_whatever_stands_outside_the_tags_is_taken_off():
    assert bare_prose(f"Righto.\n<prose>\n{PROSE}\n</prose>\nCheerio.", "The Dark Tower") == PROSE


def test_single_line_breaks_are_paragraphs_where_they_are_the_rule():
    assert (
        bare_prose("One.\nTwo.\nThree.\n\n* * *\n\nFour.\n“Five.”", "T")
        == "One.\n\nTwo.\n\nThree.\n\n* * *\n\nFour.\n\n“Five.”"
    )


def test_paragraphs_are_set_apart_alike_however_they_came():
    assert (
        bare_prose("\u3000\u3000灯灭了。\r\n\u3000\u3000她还是上去了。\x1b\r\n", "塔") == "灯灭了。\n\n她还是上去了。"
    )
    assert bare_prose("He sang:\n\n\n\nOne line\nand another", "Song") == "He sang:\n\nOne line\nand another"


@pytest.mark.parametrize(
    ("given", "title"),
    [("Chapter 5: Low Water", "Low Water"), ("第十二章 退潮", "退潮"), ("Chapter 5", "Chapter 5"), ("1953", "1953")],
)
def test_a_title_loses_the_number_that_a_model_put_on_it(given, title):
    assert bare_title(given) == title
