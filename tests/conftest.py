import os
from contextlib import ExitStack
from functools import cache

import pytest

from servers import azure_files, disk, quirks, stores
from servers.base import SECRET

# No test may reach a real service, or a developer's own warehouse.
for name in [name for name in os.environ if name.startswith(("AWS_", "AZURE_", "SSH_", "DBT_", "FIRSTPARTY_"))]:
    del os.environ[name]
os.environ |= {
    "DO_NOT_TRACK": "1",
    "DBT_WRITE_JSON": "false",  # saves a second in each build
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ACCESS_KEY_ID": "dummy",
    "AWS_SECRET_ACCESS_KEY": "dummy",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "NO_PROXY": "127.0.0.1",
    "SECRET": SECRET,
}


SERVERS = {
    "local": disk.Local,
    "s3": stores.S3,
    "sftp": disk.Sftp,
    "ftp": disk.Ftp,
    "old_ftp": disk.OldFtp,
    "ftps": disk.Ftps,
    "https": disk.Https,
    "az": stores.Blob,
    "azfile": azure_files.AzureFiles,
    "sftp_mailbox": quirks.SftpMailbox,
    "ftp_mailbox": quirks.FtpMailbox,
    "frugal_sftp": quirks.FrugalSftp,
    "sha1_sftp": quirks.Sha1Sftp,
    "pure_ftp": quirks.PureFtp,
    "old_pure_ftp": quirks.OldPureFtp,
    "honolulu_ftp": quirks.HonoluluFtp,
}


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    """Gives the running server of a name."""
    with ExitStack() as running:
        yield cache(lambda name: running.enter_context(SERVERS[name](tmp_path_factory.mktemp(name)).running()))
