"""The system account that runs PostgreSQL for root, which PostgreSQL refuses to run as."""

import os
import pwd
import struct
import subprocess
import sys
from pathlib import Path

NAME = "backstory-db"

# Linux's binary form of an access control list: a version, then (kind, permissions, id) entries.
ACL_ATTRIBUTE = "system.posix_acl_access"
ACL_VERSION = struct.pack("<I", 2)
OWNER, USER, GROUP, MASK, OTHERS = 0x01, 0x02, 0x04, 0x10, 0x20
NO_ID = 0xFFFFFFFF
PASS_THROUGH = 0o1


def database_account() -> pwd.struct_passwd:
    try:
        return pwd.getpwnam(NAME)
    except KeyError:
        useradd = ["/usr/sbin/useradd", "--system", "--user-group", "--no-create-home"]
        subprocess.run([*useradd, "--shell", "/usr/sbin/nologin", NAME], check=True, capture_output=True)
        print(f"PostgreSQL does not run as root, so the system account {NAME} was added.", file=sys.stderr)
        return pwd.getpwnam(NAME)


def clear_the_way(account: pwd.struct_passwd, folder: Path) -> None:
    """Lets this one account pass through the folders down to `folder`, without listing them."""
    for step in (*reversed(folder.parents), folder):
        entries = read_acl(step)
        # A chmod leaves the entry, and resets the mask.
        granted = entries.get((USER, account.pw_uid), 0) & entries.get((MASK, NO_ID), 0)
        if (granted | entries[OTHERS, NO_ID]) & PASS_THROUGH:
            continue
        entries[USER, account.pw_uid] = PASS_THROUGH
        entries[MASK, NO_ID] = entries.get((MASK, NO_ID), entries[GROUP, NO_ID]) | PASS_THROUGH
        packed = (struct.pack("<HHI", kind, bits, who) for (kind, who), bits in sorted(entries.items()))
        os.setxattr(step, ACL_ATTRIBUTE, ACL_VERSION + b"".join(packed))
        if step != folder:
            print(f"{NAME} may now pass through {step}, to reach {folder}.", file=sys.stderr)


def read_acl(folder: Path) -> dict[tuple[int, int], int]:
    if ACL_ATTRIBUTE in os.listxattr(folder):
        packed = os.getxattr(folder, ACL_ATTRIBUTE).removeprefix(ACL_VERSION)
        return {(kind, who): bits for kind, bits, who in struct.iter_unpack("<HHI", packed)}
    mode = folder.stat().st_mode
    return {(OWNER, NO_ID): mode >> 6 & 7, (GROUP, NO_ID): mode >> 3 & 7, (OTHERS, NO_ID): mode & 7}
