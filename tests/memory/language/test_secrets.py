import json

import pytest

from memory.language.secrets import redact

RANDOM = "Zx81" * 9
SECRETS = {
    "openai_key": f"sk-{RANDOM}",
    "anthropic_key": f"sk-ant-api03-{RANDOM}",
    "github_token": f"ghp_{RANDOM}",
    "aws_access_key": "AKIA" + "ZX81" * 4,
    "jwt": f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}",
    "private_key_pem": f"-----BEGIN RSA PRIVATE KEY-----\n{RANDOM}\n{RANDOM}\n-----END RSA PRIVATE KEY-----",
    "credit_card": "4111 1111 1111 1111",
}


@pytest.mark.parametrize("kind", SECRETS)
@pytest.mark.parametrize("around", ["Use {}.", "这是{}请保管", "first\n{}\nlast"])
def test_a_secret_is_found_beside_chinese_and_inside_json(kind, around):
    text, clean, found = around.format(SECRETS[kind]), around.format(f"[REDACTED:{kind}]"), set()
    assert redact(text, found) == clean and found == {kind}
    assert json.loads(redact(json.dumps([text]), found)) == [clean]


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        (
            "连postgres://ana:p@ss1@db:5432/shop吧",
            "连postgres://ana:[REDACTED:db_url_postgres]@db:5432/shop吧",
        ),
        ("https://ana:tulip@example.org/a", "https://ana:[REDACTED:url_password]@example.org/a"),
        (f"Authorization: Bearer {RANDOM}", "Authorization: Bearer [REDACTED:bearer_token]"),
        (f'{{"api_key": "{RANDOM}"}}', '{"api_key": "[REDACTED:secret]"}'),
        (r"PASSWORD=\\\"Yt7rEw2qAs\\\"", r"PASSWORD=\\\"[REDACTED:password]\\\""),
        ('{"password": "correct horse 9"}', '{"password": "[REDACTED:password]"}'),
        ("curl -s -u admin:tulip https://a.org", "curl -s -u admin:[REDACTED:password] https://a.org"),
        ("密码是tulip2024，别忘了", "密码是[REDACTED:password]，别忘了"),
    ],
)
def test_what_names_a_secret_is_kept(text, clean):
    assert redact(text, set()) == clean == redact(clean, set())


@pytest.mark.parametrize(
    "text",
    [
        "a task-management-and-scheduling-service with sk-learn-compatible-estimators",
        "commit 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b of order 4111 1111 1111 1112",
        "http://localhost:8080/a@b and token = read_token_from_file2(path)",
        "The password is required, and postgres://ana:${PASSWORD}@db works.",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text, set()) == text
