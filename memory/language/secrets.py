"""Finds credentials in a text, and puts a marker in the place of each. The kinds have Hindsight's names."""

from functools import partial

import regex

MARKER = "[REDACTED:{}]"
KEY = r"[A-Za-z0-9_-]"
ALNUM = r"[A-Za-z0-9]"
# Where a word begins. `\b` would not do: Chinese text has no spaces, and JSON writes `\n` and `\u5bc6`.
START = r"(?<=^|[^A-Za-z0-9]|\\[nrt]|\\u[0-9a-fA-F]{4})"
# A key is random, so it has a digit or a capital, which a name such as `sk-learn-compatible-estimator` lacks.
RANDOM = rf"(?={KEY}{{0,60}}?[A-Z0-9])"
SLASH = r"\\?/"
PEM_END = r"-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
QUOTE = r"""\\{0,7}+["']"""  # JSON inside JSON doubles its backslashes
EQUALS = rf"(?:{QUOTE})? {{0,3}}(?:[:=：]|=>|:=| is|是|为) {{0,3}}"
ASSIGNED = rf"{EQUALS}(?:{QUOTE})?"

PATTERNS = {
    "private_key_pem": r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    rf"(?:(?:[\w\s+/=:,.>-]|\\[nr/]){{0,20000}}?{PEM_END}|(?:(?:\s|\\[nr])*+(?:[A-Za-z0-9+/=]|\\/){{16,}}+)++)",
    "anthropic_key": rf"sk-ant-{KEY}{{20,}}+",
    "openai_project_key": rf"sk-proj-{KEY}{{20,}}+",
    "openai_admin_key": rf"sk-admin-{KEY}{{20,}}+",
    "openai_key": rf"sk-{RANDOM}{KEY}{{20,}}+",
    "google_api_key": rf"AIza{KEY}{{30,}}+",
    "google_oauth_token": rf"ya29\.{KEY}{{20,}}+(?:\.{KEY}++)*+",
    "xai_key": rf"xai-{ALNUM}{{20,}}+",
    "groq_key": rf"gsk_{ALNUM}{{20,}}+",
    "huggingface_token": rf"hf_{ALNUM}{{30,}}+",
    "replicate_token": rf"r8_{ALNUM}{{30,}}+",
    "perplexity_key": rf"pplx-{ALNUM}{{30,}}+",
    "databricks_token": r"dapi[0-9a-f]{32}",
    "aws_access_key": r"AKIA[A-Z0-9]{16}",
    "aws_session_token": r"ASIA[A-Z0-9]{16}(?![A-Z])",
    "alibaba_access_key": rf"LTAI{ALNUM}{{12,}}+",
    "tencent_secret_id": rf"AKID{ALNUM}{{30,}}+",
    "digitalocean_token": r"do[opr]_v1_[0-9a-f]{64}",
    "github_fg_pat": rf"github_pat_{KEY}{{22,}}+",
    "github_token": rf"ghp_{ALNUM}{{30,}}+",
    "github_app_token": rf"ghs_{ALNUM}{{30,}}+",
    "github_user_token": rf"ghu_{ALNUM}{{30,}}+",
    "github_refresh": rf"ghr_{ALNUM}{{30,}}+",
    "github_oauth": rf"gho_{ALNUM}{{30,}}+",
    "gitlab_pat": rf"glpat-{KEY}{{20,}}+",
    "npm_token": rf"npm_{ALNUM}{{30,}}+",
    "pypi_token": rf"pypi-AgE{KEY}{{20,}}+",
    "stripe_secret": rf"(?:sk_(?:live|test)|whsec)_{ALNUM}{{16,}}+",
    "stripe_restricted": rf"rk_(?:live|test)_{ALNUM}{{16,}}+",
    "square_token": rf"sq0[a-z]{{3}}-{KEY}{{20,}}+",
    "braintree_token": r"access_token\$production\$[a-z0-9]++\$[0-9a-f]{32}",
    "slack_token": rf"x(?:ox[abeprs]|app)-{KEY}{{10,}}+",
    "slack_webhook": rf"https:{SLASH}{SLASH}hooks\.slack\.com(?:{SLASH}{KEY}++){{3,}}+",
    "twilio_api_key": r"SK[0-9a-f]{32}",
    "twilio_account_sid": r"AC[0-9a-f]{32}",
    "sendgrid_key": rf"SG\.{KEY}{{20,}}+\.{KEY}{{30,}}+",
    "mailgun_key": rf"key-{RANDOM}{ALNUM}{{32}}",
    "discord_bot": rf"[MNO]{KEY}{{23,26}}+\.{KEY}{{6}}\.{KEY}{{27,}}+",
    "telegram_bot": rf"(?:bot)?\d{{8,10}}+:{KEY}{{35}}",
    "shopify_token": r"shp(?:at|ca|pa|ss)_[0-9a-f]{32}",
    "jwt": rf"eyJ{KEY}{{8,}}+\.eyJ{KEY}{{4,}}+\.{KEY}*+",
    "ssn_us": r"(?<!-)\d{3}-\d\d-\d{4}(?![\d-])",
    "credit_card": r"(?<![-.]|\d )(?:[3-6]\d{3}(?:[ -]\d{4}){3}(?:[ -]\d{3})?|3\d{3}[ -]\d{6}[ -]\d{5}"
    r"|[3-6]\d{14,15}(?![,}\]]))(?![A-Za-z0-9_-])",
}
# These keep what stands before the secret, since a host or a setting's name is worth remembering.
AFTER_A_NAME = {
    "url_password": rf"""(?P<scheme>[a-z][a-z0-9+]{{1,20}}+):{SLASH}{SLASH}[^\s:/@"\\]{{0,100}}+:"""
    r"""(?P<secret>(?![$<{\[*])[^\s/"\\]{1,200})(?=@[\w\[])""",
    "bearer_token": rf"(?:(?i:bearer)|(?<=(?i:authorization){ASSIGNED})(?:Basic|[Tt]oken)) "
    r"(?P<secret>(?=[\w.+/~-]{0,60}?[\dA-Z])[A-Za-z0-9_.+/~-]{16,}(?<!\.)=*+)",
    "secret": rf"(?i:(?:api|access|secret|private|account)[ _-]?key|secret|token|密钥|令牌){ASSIGNED}"
    r"(?P<secret>(?=[\w+/-]{0,60}?\d)[A-Za-z0-9_+/-]{16,}+=*+)(?![(\[]|\.\w)",
    "password": rf"(?i:passw(?:or)?d|passphrase|pwd|密码)(?:{EQUALS}{QUOTE}"
    rf"""(?P<secret>(?![$<{{\[*\s,}}\]])(?=[^"'\\\n]{{0,100}}?\d)[^"'\\\n]{{6,100}}+)(?={QUOTE})|{ASSIGNED}"""
    r"""(?P<secret>(?![$<{\[*])(?=[!-~]{0,60}?\d)[[!-~]--["'\\,;`]]{6,}(?<![.)])))"""
    rf"""|curl [^\n]{{0,300}}?(?<= )(?:-u|--user) (?:{QUOTE})?[\w.@-]{{1,100}}+:"""
    r"""(?P<secret>(?![$<{\[*])[^\s"'\\]{1,200}+)""",
}
DATABASES = {"postgres": "postgres", "postgresql": "postgres", "mysql": "mysql", "mongodb": "mongodb"}

KNOWN = regex.compile(START + "(?:" + "|".join(f"(?P<{kind}>{one})" for kind, one in PATTERNS.items()) + ")")
NAMED = {kind: regex.compile(pattern, regex.V1) for kind, pattern in AFTER_A_NAME.items()}


def redact(text: str, found: set[str]) -> str:
    """Returns the text without its secrets, and adds their kinds to `found`. JSON stays valid."""

    def known(match: regex.Match[str]) -> str:
        kind = str(match.lastgroup)
        if kind == "credit_card" and not passes_luhn(match[0]):
            return match[0]
        found.add(kind)
        return MARKER.format(kind)

    text = KNOWN.sub(known, text)
    for kind, pattern in NAMED.items():
        text = pattern.sub(partial(named, kind, found), text)
    return text


def named(kind: str, found: set[str], match: regex.Match[str]) -> str:
    before = match[0][: match.start("secret") - match.start()]
    if match["secret"].isdigit() and before.rstrip(" :").endswith('"') and not before.endswith('"'):
        return f'{before}"{named_marker(kind, found)}"'  # it was a number in JSON
    if database := DATABASES.get((match.groupdict().get("scheme") or "").partition("+")[0]):
        kind = f"db_url_{database}"
    return before + named_marker(kind, found)


def named_marker(kind: str, found: set[str]) -> str:
    found.add(kind)
    return MARKER.format(kind)


def passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
