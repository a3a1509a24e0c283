"""Made-up secrets of many kinds, built at run time so that no scanner takes them for real."""

import random
import string

ALNUM = string.ascii_letters + string.digits
HEX, UPPER = "0123456789abcdef", string.ascii_uppercase + "234567"
# The text around a value, the value's alphabet, and its length.
KINDS = [
    *((prefix + "{}", ALNUM, length) for prefix, length in (
        ("sk-", 48), ("sk-proj-", 60), ("sk-ant-api03-", 80), ("xai-", 70), ("gsk_", 52),
        ("hf_", 34), ("sm_", 40), ("sk_live_", 24), ("rk_test_", 24), ("whsec_", 32), ("ghp_", 36),
        ("gho_", 36), ("github_pat_", 70), ("glpat-", 20), ("xoxb-1234567890-", 24), ("AIza", 35),
        ("GOCSPX-", 28), ("ya29.", 60), ("npm_", 36), ("pypi-AgEI", 60), ("dckr_pat_", 27),
        ("shpat_", 32), ("lin_api_", 40), ("hvs.", 40), ("123456789:AA", 33),
    )),
    ("AKIA{}", UPPER, 16),
    ("dop_v1_{}", HEX, 64),
    ("SG.abcdefghij0123456789AB.{}", ALNUM, 43),
    ("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.{}", ALNUM, 43),
    ("-----BEGIN OPENSSH PRIVATE" + " KEY-----\n{}\n-----END OPENSSH PRIVATE KEY-----", ALNUM, 64),
    ("https://hooks.slack.com/services/T0000/B0000/{}", ALNUM, 24),
    ("postgres://app:{}@db.example.com/shop", ALNUM, 14),
    ("https://{}@example.com/acme/shop.git", HEX, 40),
    ("Authorization: Bearer {}", ALNUM, 30),
    ("Authorization: Basic {}==", ALNUM, 22),
    ("X-Api-Key: {}", HEX, 32),
    ("Cookie: session={}", ALNUM, 26),
    ("curl -u admin:{} example.com", ALNUM, 12),
    ("mysql -u root -p{}", ALNUM, 12),
    ("export DB_PASSWORD={}", ALNUM, 12),
    ("aws_secret_access_key = {}", ALNUM, 40),
    ('{{"client_secret": "{}"}}', ALNUM, 32),
    ("AccountKey={}==;", ALNUM, 86),
    ("https://example.com/f?sig={}", ALNUM, 44),
    *((form, ALNUM, 14) for form in (
        "**Password:** {}", "**API key:** `{}`", 'API_KEY: str = "{}"', "DB_PASSWORD_PROD={}",
        "const token: string = '{}';", "API_KEY_2={}", "- name: DB_PASSWORD\n  value: {}",
        '{{"name": "API_TOKEN", "value": "{}"}}', "define('DB_PASSWORD', '{}');", "pass: '{}'",
        "DB_PASSWORD=Xk9({}", "DB_PASSWORD=%{}", "redis-cli -h cache -a {} ping",
        "CREATE USER app IDENTIFIED BY '{}';", "AWS Secret Access Key [None]: {}",
        "Password:\n{}\n", "app:{}@tcp(db:3306)/app", "password:\xa0{}",
    )),
    *((form, ALNUM, 14) for form in (
        "mongosh shop -u admin -p {}", "sqlcmd -S db -U sa -P {} -Q x", "unzip -P {} a.zip",
        "az login -u app \\\n  -p '{}'", "keytool -list -storepass {}", "7z x -p{} a.7z",
        "echo {} | docker login reg -u ci --password-stdin", "echo '{}' | sudo -S ls",
        "ldapsearch -D cn=admin -w {}", "smbclient //nas/a -U kim%{}", "sqlplus hr/{}@orcl",
        "openssl pkcs12 -export -passout pass:{}", "htpasswd -bc .htpasswd kim {}",
        "rabbitmqctl add_user kim {}", "curl -su kim:{} example.com", "gpg --passphrase {} a",
        'ConvertTo-SecureString "{}" -AsPlainText', "gh secret set DEPLOY --body {}",
        "__Password__: {}", "\n| api key | {} |\n", "\nuser,password,role\nkim,{},admin\n",
        "\n| User | Password |\n|---|---|\n| kim | none |\n| lee | `{}` |\n",
        "| Host | Token | |---|---| | db | {} |\n", "\nNAME   PASSWORD   AGE\nkim    {}   2d\n",
        "\n│ user │ secret │\n├──┼──┤\n│ kim │ {} │\n", "\nuser\tpassword\nkim\t{}\n",
        "\n user | passwd\n------+------\n kim  | {}\n",
        "I changed the password of the staging admin account to {}", "use {} as the password",
        "log in with admin / {}", "creds: kim:{}", "pw: {}", "Das Passwort ist {}",
        "the password should be {}", "ALTER ROLE app WITH PASSWORD '{}';", "\nrequirepass {}\n",
        "db:5432:shop:app:{}", "machine example.com login kim password {}",
        '<add key="SmtpPassword" value="{}"/>', "<apiKey>{}</apiKey>", "auth=('kim', '{}')",
    )),
    ("the password is {}", ALNUM, 12),
    ("<private>{}</private>", ALNUM, 12),
]  # fmt: skip


def planted(seed):
    """Return each kind's text, and the value that must not survive."""
    chance = random.Random(seed)
    values = [
        "".join(chance.choices(alphabet, k=length - 1)) + "7" for _, alphabet, length in KINDS
    ]
    return [(form.format(value), value) for (form, _, _), value in zip(KINDS, values)]
