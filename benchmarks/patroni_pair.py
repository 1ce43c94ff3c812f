"""Two PostgreSQL hosts under Patroni, in synchronous mode, with a member of etcd on each and one beside them.

Each host is a network namespace, so it can be cut off. The caller runs as root, in a namespace of its own.
"""

import json
import os
import subprocess
import urllib.request
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

import psutil
import yaml

from backstory.hosting.account import database_account
from tests.support.client import eventually

NETWORK = "10.0.0"
WITNESS = f"{NETWORK}.1"  # the caller's own address
PASSWORD = "for-the-drill"
# As docs/production.md has them.
CLUSTER = {
    "ttl": 20,
    "loop_wait": 2,
    "retry_timeout": 5,
    "primary_start_timeout": 0,
    "synchronous_mode": True,
    "postgresql": {"use_pg_rewind": True, "parameters": {"max_connections": 200, "wal_sender_timeout": "5s"}},
}


def ip(arguments: str, inside: int | None = None) -> None:
    entering = ["nsenter", "--target", str(inside), "--net"] if inside else []
    subprocess.run([*entering, "ip", *arguments.split()], check=True)


def etcd_command(address: str, folder: Path) -> list[str]:
    members = ",".join(f"{NETWORK}.{n}=http://{NETWORK}.{n}:2380" for n in (1, 2, 3))
    options = {"name": address, "data-dir": folder / "etcd", "initial-cluster": members}
    options |= dict.fromkeys(["listen-peer-urls", "initial-advertise-peer-urls"], f"http://{address}:2380")
    options |= dict.fromkeys(["listen-client-urls", "advertise-client-urls"], f"http://{address}:2379")
    return ["etcd", *(f"--{name}={value}" for name, value in options.items())]


class Host:
    def __init__(self, number: int, folder: Path, programs: Path) -> None:
        self.name, self.address, self.cable = f"db{number - 1}", f"{NETWORK}.{number}", f"cable{number}"
        self.folder, self.account = folder / self.address, database_account()
        self.folder.mkdir()
        os.chown(self.folder, self.account.pw_uid, self.account.pw_gid)
        (self.folder / "patroni.yml").write_text(yaml.safe_dump(self.configuration(programs)))
        self.namespace, self.processes = subprocess.Popen(["unshare", "--net", "sleep", "infinity"]), []
        inside, hardware = self.namespace.pid, f"02:00:00:00:00:{number:02}"
        eventually(lambda: psutil.Process(inside).name() == "sleep")
        ip(f"link add {self.cable} type veth peer name eth0 address {hardware} netns {inside}")
        for arguments in ("link set lo up", "link set eth0 up", f"address add {self.address}/24 dev eth0"):
            ip(arguments, inside)
        # Then a cut drops packets in silence, which is the hard case, and is not reported by ARP.
        ip(f"neighbour replace {self.address} lladdr {hardware} dev switch nud permanent")
        self.plug_in()

    def configuration(self, programs: Path) -> dict[str, Any]:
        users = {"superuser": "postgres", "replication": "replicator"}
        return {
            "scope": "backstory",
            "name": self.name,
            "restapi": dict.fromkeys(["listen", "connect_address"], f"{self.address}:8008"),
            "etcd3": {"host": f"{self.address}:2379", "use_proxies": True},
            "bootstrap": {
                "dcs": CLUSTER,
                "initdb": [{"encoding": "UTF8"}, {"locale": "C.UTF-8"}, "data-checksums"],
            },
            "postgresql": {
                **dict.fromkeys(["listen", "connect_address"], f"{self.address}:5432"),
                "data_dir": str(self.folder / "data"),
                "bin_dir": str(programs / "bin"),
                "pgpass": str(self.folder / "pgpass"),
                "parameters": {"unix_socket_directories": ""},
                "pg_hba": [
                    f"host {what} all {NETWORK}.0/24 scram-sha-256" for what in ("all", "replication")
                ],
                "authentication": {
                    use: {"username": name, "password": PASSWORD} for use, name in users.items()
                },
            },
        }

    def url(self, database: str = "backstory") -> str:
        return f"postgresql://postgres:{PASSWORD}@{self.address}/{database}?connect_timeout=2"

    def plug_in(self) -> None:
        ip(f"link set {self.cable} master switch up")

    def cut_off(self) -> None:
        ip(f"link set {self.cable} nomaster")

    def run(self, command: list[str]) -> None:
        entering = ["nsenter", "--target", str(self.namespace.pid), "--net"]
        entering += ["--setuid", str(self.account.pw_uid), "--setgid", str(self.account.pw_gid)]
        with (self.folder / "log").open("a") as log:
            self.processes.append(
                psutil.Popen([*entering, *command], cwd=self.folder, stdout=log, stderr=log)
            )

    def start_etcd(self) -> None:
        self.run(etcd_command(self.address, self.folder))

    def start_patroni(self) -> None:
        """Waits for etcd's members to agree on their version, since Patroni ends if they have not."""
        eventually(lambda: b"not_decided" not in (self.ask("version", port=2379) or b"not_decided"))
        self.run(["patroni", "patroni.yml"])

    def start(self) -> None:
        self.start_etcd()
        self.start_patroni()

    def kill_postgres(self) -> None:
        with suppress(OSError, psutil.Error):
            postmaster = psutil.Process(int((self.folder / "data/postmaster.pid").read_text().split()[0]))
            if str(self.folder / "data") in postmaster.cmdline():
                kill([postmaster, *postmaster.children()])

    def kill(self) -> None:
        kill(self.processes)
        self.processes.clear()
        self.kill_postgres()

    def ask(self, path: str, body: object = None, seconds: float = 1, port: int = 8008) -> bytes | None:
        """Calls the API of Patroni or etcd, and returns None unless it says yes."""
        data = None if body is None else json.dumps(body).encode()
        with (
            suppress(OSError),
            urllib.request.urlopen(f"http://{self.address}:{port}/{path}", data, seconds) as reply,
        ):
            return reply.read()
        return None

    def has_synchronous_standby(self) -> bool:
        """Asks the primary, since a standby that was cut off does not know yet that it was dropped."""
        streams = json.loads(self.ask("primary") or "{}").get("replication", ())
        members = json.loads((streams and self.ask("cluster")) or "{}").get("members", ())
        return any(one["sync_state"] == "sync" for one in streams) and any(
            (one["role"], one["state"]) == ("sync_standby", "streaming") for one in members
        )


def kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
    psutil.wait_procs(processes, timeout=1)


class PatroniPair(ExitStack):
    def __init__(self, folder: Path, programs: Path) -> None:
        super().__init__()
        self.folder, self.programs, self.hosts = folder, programs, list[Host]()

    def __enter__(self) -> Self:
        self.folder.chmod(0o755)
        # A bridge with no address of its own takes a port's, and would change it at each cut.
        ip("link add switch address 02:00:00:00:00:01 type bridge")
        for arguments in ("link set lo up", "link set switch up", f"address add {WITNESS}/24 dev switch"):
            ip(arguments)
        self.callback(subprocess.Popen(etcd_command(WITNESS, self.folder), stderr=subprocess.DEVNULL).kill)
        for number in (2, 3):
            self.hosts.append(host := Host(number, self.folder, self.programs))
            self.callback(host.namespace.kill)
            self.callback(host.kill)
            host.start_etcd()
        for host in self.hosts:
            host.start_patroni()
        return self

    def url(self) -> str:
        return f"postgresql://postgres:{PASSWORD}@{','.join(host.address for host in self.hosts)}/backstory"

    def settled(self) -> tuple[Host, Host]:
        """Waits until there is a primary with a synchronous standby, and returns the two."""
        primary = eventually(lambda: next(filter(Host.has_synchronous_standby, self.hosts), None))
        return primary, next(host for host in self.hosts if host is not primary)
