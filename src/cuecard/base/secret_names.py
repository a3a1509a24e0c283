"""What people call a secret."""

SECRET_NAMES = (
    "password", "passwd", "passphrase", "pwd", "pass", "access key", "secret", "token",
    "credential", "apikey", "api key", "_key", "-key", "accesskey", "accountkey", "privatekey",
    "_auth",
)  # fmt: skip
