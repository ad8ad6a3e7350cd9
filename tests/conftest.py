import os

import boto3
import pytest
from moto.server import ThreadedMotoServer

# No test may reach a real service, or a developer's own warehouse.
for name in [name for name in os.environ if name.startswith(("AWS_", "DBT_", "FIRSTPARTY_"))]:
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
}


@pytest.fixture(scope="session")
def s3():
    """A client of a real moto server, at which AWS_ENDPOINT_URL points."""
    server = ThreadedMotoServer(ip_address="127.0.0.1", port=0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_ENDPOINT_URL", endpoint)
        yield boto3.client("s3", endpoint_url=endpoint)
    server.stop()
