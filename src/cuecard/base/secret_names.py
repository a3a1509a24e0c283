"""What people call a secret."""

SECRET_NAMES = (
    "password", "passwd", "passphrase", "pwd", "pass", "access key", "secret", "token",
    "credential", "apikey", "api key", "_key", "-key", "accesskey", "accountkey", "privatekey",
    "_auth",
)  # fmt: skip
# What follows the name, as a pattern.
VALUE = r"""(?P<value>"[^"\n]{1,500}"|'[^'\n]{1,500}'|`[^`\n]{1,500}`|[^\s"'`]+)"""
