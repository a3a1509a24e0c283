"""The scopes that are no project's."""

# The scope of notes that every project sees.
GLOBAL = "global"
# The scope of chats held with no folder open. Nothing is recalled from it.
NOWHERE = "no_project"
