"""Where common tools take a password on their command line."""

from __future__ import annotations

from cuecard.base.secret_names import VALUE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# The rest of one command, which may go on after a backslash.
_REST = r"(?:[^\n|;&`\\]|\\[\s\S]){0,300}?"
_WORD = r"[^\s-]\S{0,99}"
_OPTIONS = r"(?: -[A-Za-z]{1,8}){0,6}"
_USER = r"[\"']?[^\s:%]{1,100}"

# Programs, and what stands just before the password. Elsewhere `-p` is a port or a path.
_BEFORE = {
    "mongo,mongosh,mongodump,mongorestore,mongoexport,mongoimport,mongostat,mongotop,cqlsh,"
    "cypher-shell,rabbitmqadmin,couchbase-cli,cbq,beeline,ncftp,ncftpget,ncftpput,rdesktop,"
    "evil-winrm,psexec,wmiexec,jfrog,snowsql,hdbsql,influx,nats,"
    "az login,oc login,cf login,fly login,podman login,buildah login,skopeo login,oras login,"
    "nerdctl login,registry login,crane auth login,twine upload,poetry publish,uv publish,"
    "7z,7za,7zz,unrar,rar,useradd,usermod": r" (?:-p ?|--password[ =])",
    "sqlcmd,bcp,osql,isql,tsql,mssql-cli,mosquitto_pub,mosquitto_sub,ipmitool,zip,unzip,"
    "security import": r" -P ?",
    "ldapsearch,ldapadd,ldapmodify,ldapdelete,ldapwhoami,ldappasswd,add-generic-password,"
    "add-internet-password": r" -w ?",
    "ldappasswd,slappasswd": r" -s ",
    "unlock-keychain,create-keychain": r" -p ",
    "valkey-cli,keydb-cli,redis-benchmark": r" -a ",
    "ssh-keygen": r" -[NP] ",
    "openssl enc,openssl aes-256-cbc,nuget push": r" -[kK] ",
    "snmpwalk,snmpget": r" -[AX] ",
    "plink,pscp,psftp": r" -pw ",
    "signtool,xfreerdp,cmdkey,schtasks": r" /(?:p|rp|pass)[ :]",
    "smbclient,rpcclient,smbget": rf" (?:-U ?|--user[ =]){_USER}%",
    "lftp": r" -u [^\s,]{1,100},",
    "curl": rf" (?:-[a-zA-Z]{{0,4}}[uU] ?|--proxy-user ){_USER}:",
    "http,https,xh": rf" (?:-a|--auth)[ =]{_USER}:",
    "sqlplus,sqlldr,expdp,impdp,rman": r" [\w$#]{1,30}/(?=[^\s@/]{1,100}(?:@| as |\n|\Z))",
    "mysqladmin": r" password ",
    "rabbitmqctl": rf" (?:add_user|change_password|authenticate_user) {_WORD} ",
    "htpasswd": rf" -(?=[A-Za-z]{{0,5}}b)(?:(?=[A-Za-z]{{0,5}}n)\w{{1,6}}|\w{{1,6}}{_OPTIONS} "
    rf"{_WORD}) {_WORD} ",
    "mosquitto_passwd": rf" -b{_OPTIONS} {_WORD} {_WORD} ",
    "mc alias set": rf" https?://{_WORD} {_WORD} ",
    "net user": rf"(?<=user) {_WORD} (?!/)",
    "net use": rf" /user:{_WORD} (?!/)",
    "vault login": r"(?<=login) (?=\S{0,40}\d)",
    "gh secret set": r" (?:-b|--body)[ =]",
    "secret set,create-secret,put-secret-value,put-parameter": r" --(?:value|secret-string)[ =]",
    "convertto-securestring": r"(?: -String)? (?=[\"'])",
}
_PROGRAMS: dict[str, list[tuple[str, str]]] = {}  # By their first word.
for _names, _before in _BEFORE.items():
    for _name in _names.split(","):
        _PROGRAMS.setdefault(_name.partition(" ")[0], []).append((_name, _before))
_READERS = (
    "--password-stdin", "--with-token", "--passphrase-fd", "sudo -S", "chpasswd", "passwd",
    "kinit", "secret create", "secret put", "secret set", "cryptsetup",
)  # fmt: skip
_READER = "(?:" + "|".join(_READERS) + r")\b"
_BREAKS = bytes.maketrans(b"`\"'(;|&\\=[/.?", b" " * 13)
_PIPED = (
    rf"\b(?:echo(?: -[ne]{{1,2}})?|printf(?: [\"']?%s(?:\\n)?[\"']?)?) "
    rf"(?P<value>\"[^\"\n]{{1,200}}\"|'[^'\n]{{1,200}}'|[^\s\"'|]{{1,200}}) ?\|{_REST}{_READER}"
)
_FED = rf"{_READER}{_REST}<<< ?{VALUE}"


def patterns(text: str, lowered: str) -> Iterator[str]:
    """Yield a pattern for each way in which this text may pass a password."""
    words = lowered.encode("ascii", "replace").translate(_BREAKS).decode().split()
    for word in sorted(_PROGRAMS.keys() & words):
        for program, before in _PROGRAMS[word]:
            if program in lowered:
                yield rf"(?<![\w-])(?i:{program})(?:\.exe)?(?= ){_REST}{before}(?!-){VALUE}"
    if ("|" in text or "<<<" in text) and any(reader in text for reader in _READERS):
        yield _PIPED
        yield _FED
