"""What code alone takes for a rule."""

import pytest

from cuecard.learn import instructions, stance

PNPM = "We always use pnpm in this repo, never npm."


def rules(message):
    return [said.text for said in instructions.find(message) if said.is_rule]


@pytest.mark.parametrize(
    "message",
    [
        PNPM,
        "We never use default exports.",
        "From now on, answer in French.",
        "From now on all migrations need a down step.",
        "Squash before merging going forward.",
        "Never commit generated files in this repo.",
        "In this package we always use vitest.",
        "Can you run the linter first from now on?",
        "From now on, never use moment. Use date-fns instead.",
        "From now on, write tests first. Except for throwaway scripts.",
        "Sort the imports. Do that from now on.",
        "A partir de ahora, usa siempre pnpm.",
    ],
)
def test_an_outright_rule_is_kept_whole(message):
    assert rules(message) == [message]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Put this in AGENTS.md: tag releases by hand", ["tag releases by hand"]),
        (f"Fix the build. Oh, and {PNPM} Thanks.", [PNPM]),
        (f"I got this error:\n```\nENOENT\n```\n{PNPM}", [PNPM]),
        ("From now on:\n- sign commits\n- be brief\nNow fix it", ["sign commits", "be brief"]),
        ("From now on, never:\n- push to main", ["From now on, never: push to main"]),
    ],
)  # fmt: skip
def test_it_is_taken_out_of_its_message(message, expected):
    assert rules(message) == expected


@pytest.mark.parametrize(
    "message",
    [
        "Switch to the release branch.",
        "Option B, not A.",
        "Summarise the diff. Never modify files.",
        "Don't write any code yet.",
        "The spinner always hangs.",
        "We never use the result of that call.",
        "From now on the banner should be green.",
        "From now on, show the total on the cart page.",
        "From now on in this chat, answer briefly.",
        "Add a test so that we catch this going forward.",
        "Do that from now on.",
        "Should we always use pnpm in this repo?",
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
    (said,) = instructions.find("Remember that staging is reset every night.")
    assert (said.text, said.is_rule) == ("staging is reset every night.", False)


@pytest.mark.parametrize(
    ("other", "repeats", "disagrees"),
    [
        ("From now on use pnpm, not npm", True, False),
        ("Always use pnpm.", True, False),
        ("From now on use npm, never pnpm", False, True),
        ("Use bun instead of pnpm from now on", False, True),
        ("Never use pnpm in the Dockerfile", False, False),
        ("Use npm, never pnpm (in tools/legacy/)", False, False),
    ],
)
def test_two_rules_are_compared_by_what_they_want_and_ban(other, repeats, disagrees):
    new, old = stance.of(other), stance.of(PNPM)
    assert (stance.repeats(new, old), stance.disagree(new, old)) == (repeats, disagrees)
