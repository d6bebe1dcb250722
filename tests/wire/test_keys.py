import pytest

from cobot.support.errors import CobotError
from cobot.wire.keys import ClientKeys, Keyring
from cobot.wire.messages import Tick
from cobot.wire.transport import ANY_LOOPBACK_PORT, BrainSocket, BridgeSocket, is_local


def heard(listener, keys, tries):
    with BridgeSocket(listener.address, keys) as link:
        link.send(Tick())
        return any(list(listener.receive(0.02, 1)) for _ in range(tries))


@pytest.mark.parametrize("host", ["127.0.0.1", "127.8.0.1", "[::1]", "localhost"])
def test_loopback_is_local(host):
    assert is_local(f"tcp://{host}:27555")


@pytest.mark.parametrize("host", ["*", "0.0.0.0", "[::]", "eth0", "192.0.2.1", "127.0.0.1.example"])
def test_any_other_address_is_not(host):
    assert not is_local(f"tcp://{host}:27555")


def test_an_open_address_is_refused_without_keys(monkeypatch, tmp_path):
    monkeypatch.setattr("cobot.wire.transport.is_local", lambda address: False)
    for keyring in (None, Keyring(tmp_path)):
        with pytest.raises(CobotError, match="cobot keygen"):
            BrainSocket(ANY_LOOPBACK_PORT, keyring)


@pytest.mark.parametrize("address", ["27555", "127.0.0.1:27555", "tcp://127.0.0.1", "tcp://127.0.0.1:99999"])
def test_a_malformed_address_gets_an_example(address):
    with pytest.raises(CobotError, match="such as tcp://"):
        is_local(address)


def test_a_port_in_use_is_reported():
    with BrainSocket(ANY_LOOPBACK_PORT) as first, pytest.raises(CobotError, match="cannot listen"):
        BrainSocket(first.address)


def test_only_a_server_on_the_keyring_is_heard(tmp_path):
    keyring = Keyring(tmp_path / "keys")
    keyring.issue("old", tmp_path / "old.cfg")
    with BrainSocket(ANY_LOOPBACK_PORT, keyring) as listener:
        keyring.issue("new", tmp_path / "new.cfg")
        (tmp_path / "keys/servers/old.public").unlink()
        assert heard(listener, ClientKeys.read(tmp_path / "new.cfg"), 500)
        assert heard(listener, keyring.own(), 500)
        assert not heard(listener, ClientKeys.read(tmp_path / "old.cfg"), 15)
        assert not heard(listener, None, 15)


def test_issuing_is_safe_to_repeat_and_overwrites_nothing(tmp_path):
    keyring, file = Keyring(tmp_path / "keys"), tmp_path / "keys.cfg"
    assert keyring.issue("one", file)
    keys = ClientKeys.read(file)
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert not keyring.issue("one", file)
    for name, out in [("two", file), ("one", tmp_path / "other.cfg"), ("../up", tmp_path / "up.cfg")]:
        with pytest.raises(CobotError):
            keyring.issue(name, out)
    assert ClientKeys.read(file) == keys


def test_an_unreadable_key_shuts_out_no_other_server(tmp_path):
    keyring, files = Keyring(tmp_path), [tmp_path / f"{name}.cfg" for name in "abcd"]
    for file in files:
        keyring.issue(file.stem, file)
        (tmp_path / "servers" / f"not-{file.stem}.public").mkdir()
    assert all(keyring.admits(ClientKeys.read(file).public) for file in files)
    assert not keyring.admits(b"0" * 40)
