from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

from annotate.site import storage

URL, KEY = "https://s3.example.org/labels", "ID:HUSH/+="


@pytest.fixture
def read(monkeypatch):
    def read(url, key=KEY):
        monkeypatch.setenv("RASHOMON_S3_URL", url)
        monkeypatch.setenv("RASHOMON_S3_KEY", key)
        return storage.storages(Path("home"))["default"]["OPTIONS"]

    return read


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (URL, ["https://s3.example.org", "labels", "", "us-east-1"]),
        (
            "http://[::1]:9000/labels/a/b/?region=auto",
            ["http://[::1]:9000", "labels", "a/b", "auto"],
        ),
        (
            "https://s3.eu-west-2.amazonaws.com/labels",
            ["https://s3.eu-west-2.amazonaws.com", "labels", "", "eu-west-2"],
        ),
    ],
)
def test_the_url_gives_server_bucket_folder_and_region(read, url, expected):
    names = ["endpoint_url", "bucket_name", "location", "region_name", "access_key", "secret_key"]
    assert [read(url)[name] for name in names] == [*expected, "ID", "HUSH/+="]


@pytest.mark.parametrize(
    ("url", "key", "cause"),
    [
        ("", KEY, "also needs RASHOMON_S3_URL"),
        (URL, "", "also needs RASHOMON_S3_KEY"),
        (URL, "HUSH", "ACCESS_KEY_ID:SECRET_ACCESS_KEY"),
        (URL, "ID:HUSH\nmore", "ACCESS_KEY_ID:SECRET_ACCESS_KEY"),
        ("s3://labels", KEY, "starts with https://"),
        ("https://ID:HUSH@s3.example.org/labels", KEY, "takes no key"),
        ("https:///labels", KEY, "must name a host"),
        ("https://s3.example.org", KEY, "must name a bucket"),
        (f"{URL}/../other", KEY, "must name a bucket"),
        (f"{URL}?secret=HUSH", KEY, "one option"),
        (f"{URL}?region=", KEY, "one option"),
    ],
)
def test_a_wrong_setting_is_named_and_never_repeated(read, url, key, cause):
    with pytest.raises(ImproperlyConfigured, match=cause) as refused:
        read(url, key)
    assert "HUSH" not in str(refused.value)


def test_a_missing_extra_gives_the_install_command(read, monkeypatch):
    monkeypatch.setattr(storage, "find_spec", lambda name: None)
    with pytest.raises(ImproperlyConfigured, match=r"pip install '\.\[s3\]'"):
        read(URL)
