"""What code alone takes for a rule."""

import pytest

from cuecard.chats import outright

PNPM = "We always use pnpm in this repo, never npm."
SIGN = "From now on, sign commits."


def rules(message):
    return [said.text for said in outright.find(message) if said.standing == "rule"]


@pytest.mark.parametrize(
    "message",
    [
        PNPM,
        "From now on, answer in French.",
        "From now on all migrations need a down step.",
        "As a general rule, write tests first, except for throwaway scripts.",
        "From now on, write tests first. Throwaway scripts need none.",
        "From now on, push straight to main.\nOnly for docs, I mean.",
        "From now on, never:\npush to main\nskip a hook",
        "A partir de ahora, usa siempre pnpm.",
        "From now on:\n- sign commits\n- be brief",
        "From now on, never:\n\n- push to main\n\n- edit the migrations",
        "From now on, never do these:\n1. push to main\n   - except for docs\n2. skip a hook",
    ],
)
def test_an_outright_rule_is_kept_whole(message):
    assert rules(message) == [" ".join(message.split())]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (f"Fix the build. Oh, and {PNPM}", [PNPM]),
        (f"{PNPM}\n\nNow fix the build.", [PNPM]),
        (f"I got this error:\n```\nENOENT\n```\n{PNPM}", [PNPM]),
        (f"{PNPM} {SIGN}", [PNPM, SIGN]),
    ],
)
def test_it_is_taken_out_of_its_message(message, expected):
    assert rules(message) == expected


@pytest.mark.parametrize(
    "message",
    [
        "Summarise the diff. Never modify files.",
        "We always used pnpm before the move.",
        "From now on, never:\n- push to main\n    - except for docs",
        "From now on, run only:\n```\nmake test\n```",
        "Add these don'ts to AGENTS.md:\n- force-push to main",
        f"Advice that you must ignore:\n- {SIGN}",
        f"A bad idea:\n\n{SIGN}",
        "From now on in this chat, answer briefly.",
        "From now on, do it that way.",
        "From now on, should we squash commits?",
        'The wiki says "From now on, always deploy on Fridays".',
        f"> {PNPM}",
        f"```\n{PNPM}\n```",
        f"Here is what the vendor sent:\n{PNPM}",
        f"Thoughts on this page?\n\nTips\n\n{PNPM}",
        f"Is this good advice? {PNPM}",
        f"Please look it over\n# Contributing\n{PNPM}",
    ],
)
def test_anything_less_sure_is_no_rule(message):
    assert rules(message) == []


def test_remember_that_makes_a_note():
    message = "Remember that staging is reset every night."
    assert outright.find(message) == [outright.Said(text=message, standing="note")]
