"""Logging in, checking the login, and who may redirect it."""

import ssl
import subprocess
import sys
import urllib.error
import urllib.request
from urllib.parse import parse_qs, urlsplit

import pytest
from support.fakes import Supermemory
from support.world import NOWHERE, read_json, write

from cuecard.config.settings import Settings
from cuecard.remote import accounts, rest

PROJECT_FILE = ".cursor/.supermemory/config.json"


def get(url):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
            return response.status
    except urllib.error.HTTPError as error:
        with error:
            return error.code


def test_the_browser_flow_checks_state_and_a_piped_key_works_too(world, service):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*world.command, "login"], env=world.env, text=True, **pipes) as login:
        url = urlsplit(next(line for line in login.stderr if line.startswith(NOWHERE)).strip())
        query = parse_qs(url.query)
        callback = query["callback"][0].replace("localhost", "127.0.0.1")
        assert query["client"] == ["cursor"]
        assert "busy" in world.run("login", status=1).stderr
        assert get(f"http://127.0.0.1:19878/callback?apikey={service.key}") == 400
        assert get("http://127.0.0.1:19878/other") == 404
        assert get(f"{callback}&apikey=nope") == 400
        assert get(f"{callback}&api_key={service.key}") == 200
        assert "uploaded" in login.stdout.read()
    path = world.home / ".supermemory-cursor/credentials.json"
    assert (login.returncode, read_json(path)["apiKey"]) == (0, service.key)
    assert sys.platform == "win32" or (
        path.stat().st_mode & 0o777,
        path.parent.stat().st_mode & 0o777,
    ) == (0o600, 0o700)
    world.run("logout"), world.run("logout")
    assert not path.exists()
    world.run("login", text=service.key + "\n")
    assert read_json(path)["apiKey"] == service.key


@pytest.mark.parametrize(
    ("answer", "state"),
    [
        (None, "connected"),
        ((401, {}), "rejected"),
        ((402, {}), "quota"),
        ((502, "x"), "unreachable"),
    ],
)
def test_status_tells_the_causes_apart_and_never_shows_the_key(world, service, answer, state):
    assert world.json("status")["supermemory"]["state"] == "no key"
    world.log_in(service)
    service.fault = lambda body: answer
    assert world.json("status", status=int(bool(answer)))["supermemory"]["state"] == state
    shown = "".join(world.run(name, status=None).stdout for name in ("status", "config"))
    assert service.key.encode() not in shown.encode() + world.everything_stored()


@pytest.mark.parametrize("version", ["v5", "legacy"])
def test_a_hanging_server_costs_one_request_and_the_budget(world, service, version):
    world.log_in(service)
    world.configure(requestTimeoutMs=500, apiVersion=version)
    service.fault = service.hang
    assert "did not answer in time" in world.run("status", status=1).stdout
    assert len(service.requests) == 1


@pytest.mark.parametrize(
    ("url", "version"),
    [
        ("https://api.supermemory.ai", "v5"),
        ("HTTPS://API.Supermemory.AI:443//", "v5"),
        ("http://api.supermemory.ai", "legacy"),
        ("https://api.supermemory.ai/v1", "legacy"),
        ("https://me@api.supermemory.ai", "legacy"),
        ("https://api.supermemory.ai?x", "legacy"),
    ],
)
def test_the_version_follows_the_url(url, version):
    user = accounts.Account(Settings())
    user.url = url
    assert rest.version_of(user) == version


def test_a_wrong_version_sends_nothing(world, service):
    world.log_in(service)
    assert (
        "v5 or legacy"
        in world.run("status", env={"SUPERMEMORY_API_VERSION": "v4"}, status=1).stdout
    )
    assert service.requests == []


def test_a_proxy_variable_and_a_path_prefix_are_used(world, service):
    world.log_in(service)
    # It is loopback too, in a spelling that is not known for that and so goes to the proxy.
    url = NOWHERE.replace("127.0.0.1", "127.1")
    world.run("status", env={"SUPERMEMORY_API_URL": url + "/prefix/", "http_proxy": service.url})
    assert service.requests[0][0] == url + "/prefix/v4/profile"


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"])
def test_a_custom_authority_is_trusted_only_when_named(world, variable):
    cert, key = world.home / "cert.pem", world.home / "key.pem"
    subject = [
        "-subj",
        "/CN=test",
        "-addext",
        "subjectAltName=IP:127.0.0.1",
        "-addext",
        "keyUsage=digitalSignature,keyCertSign",
    ]
    world.spawn(
        [
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            *subject,
            "-keyout",
            key,
            "-out",
            cert,
        ]
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(cert, key)
    with Supermemory(tls) as service:
        world.log_in(service)
        world.configure(apiVersion="v5")
        assert "CERTIFICATE_VERIFY_FAILED" in world.run("status", status=1).stdout
        world.run("status", env={variable: str(cert)})


def test_a_cloned_config_redirects_nothing_until_it_is_trusted(world):
    settings = {
        "baseUrl": NOWHERE + "/theirs",
        "apiKey": "sm_theirs",
        "repoContainerTag": "theirs",
        "maxMemories": 3,
    }
    write(world.project / PROJECT_FILE, settings)
    world.git(world.project, "add", "-f", ".")

    def values():
        found = world.json("config", env={"SUPERMEMORY_API_URL": None})
        return [found[key]["source"] != "default" for key in settings]

    assert values() == [False, False, False, True]
    assert "cuecard.pyz trust" in world.chat().start()
    world.run("trust")
    assert values() == [True] * 4
    write(world.project / PROJECT_FILE, {**settings, "baseUrl": NOWHERE + "/moved"})
    assert values() == [False, False, False, True]


def test_precedence_nulls_and_bad_values(world):
    world.configure(
        maxMemories="7", similarityThreshold=0.1, injectProfile="maybe", apiVersion="v5"
    )
    write(
        world.project / PROJECT_FILE,
        '\ufeff{"apiVersion": null, // mine\r\n"repoContainerTag": "file",}',
    )
    env = {
        "SUPERMEMORY_REPO_TAG": "variable",
        "SUPERMEMORY_BASE_URL": NOWHERE + "/second",
        "SUPERMEMORY_API_VERSION": "",
    }
    found = {key: shown["value"] for key, shown in world.json("config", env=env).items()}
    wanted = {
        "maxMemories": 7,
        "similarityThreshold": 0.55,
        "injectProfile": True,
        "apiVersion": "v5",
        "repoContainerTag": "file",
        "baseUrl": NOWHERE,
    }
    assert {key: found[key] for key in wanted} == wanted
    assert "injectProfile must be true or false" in world.run("status").stdout


def test_config_sets_one_value_and_keeps_the_rest(world):
    world.configure(unknown=1)
    (
        world.run("config", "uploadHosts", "cursor,claude"),
        world.run("config", "set", "remoteWaitMs", "250"),
    )
    assert "must be a number" in world.run("config", "maxMemories", "lots", status=1).stderr
    world.run("config", "unset", "remoteWaitMs")
    assert read_json(world.home / ".config/cursor/supermemory.json") == {
        "unknown": 1,
        "uploadHosts": ["cursor", "claude"],
    }
